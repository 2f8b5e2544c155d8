import { Injectable } from '@nestjs/common';
import { type FindingState, type FindingView, viewOf } from '@trisage/finding-model';
import { Conditions, Database, queryOne } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { assetsById } from '../store/assets.table';
import { HIGHEST_FIRST, selectFindings } from '../store/findings.table';
import { IntelSource } from './intel-source';
import { Rescorer } from './rescorer';

export interface FindingFilter {
  state?: FindingState | 'all';
  band?: Band;
  asset?: string;
  owner?: string;
  q?: string;
  informational?: boolean;
}

export const DEFAULT_PAGE_SIZE = 200;

@Injectable()
export class FindingList {
  constructor(
    private readonly database: Database,
    private readonly intelSource: IntelSource,
    private readonly rescorer: Rescorer,
  ) {}

  async page(
    query: FindingFilter & { limit?: number; offset?: number },
  ): Promise<{ total: number; findings: FindingView[] }> {
    await this.rescorer.catchUpBriefly();
    const { where, values } = conditionsOf(query);
    const { total, findings, assets } = await this.database.snapshot(async (sql) => {
      const page = await selectFindings(
        sql,
        `${where} ORDER BY ${HIGHEST_FIRST} LIMIT $${values.length + 1} OFFSET $${values.length + 2}`,
        [...values, query.limit ?? DEFAULT_PAGE_SIZE, query.offset ?? 0],
      );
      return {
        ...(await queryOne<{ total: number }>(
          sql,
          `SELECT count(*) AS total FROM finding f ${where}`,
          values,
        )),
        findings: page,
        assets: await assetsById(
          sql,
          page.map(({ assetId }) => assetId),
        ),
      };
    });
    const intel = await this.intelSource.load(findings.flatMap(({ worstCve }) => worstCve ?? []));
    return {
      total,
      findings: findings.flatMap((finding) => {
        const asset = assets.get(finding.assetId);
        return asset ? [viewOf(finding, asset, intel)] : [];
      }),
    };
  }
}

function conditionsOf({
  state = 'open',
  band,
  asset,
  owner,
  q,
  informational = state === 'all',
}: FindingFilter): Conditions {
  return new Conditions()
    .given(state === 'all' ? undefined : state, (value) => `f.state = ${value}`)
    .given(band, (value) => `f.band = ${value}`)
    .when(!informational, 'NOT f.informational')
    .given(
      asset?.toLowerCase(),
      (value) =>
        `f.asset_id IN (SELECT id FROM asset WHERE ${value} = ANY(match_keys) OR id::text = ${value})`,
    )
    .given(
      owner,
      (value) =>
        `lower(f.assigned_to) = lower(${value}) OR f.asset_id IN (SELECT id FROM asset WHERE lower(owner) = lower(${value}))`,
    )
    .containsWords(
      q,
      `concat_ws(' ', f.title, f.asset_name, f.location, f.rule, array_to_string(f.cve_ids || f.aliases, ' '))`,
    );
}
