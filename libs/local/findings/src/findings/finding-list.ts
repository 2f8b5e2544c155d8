import { Injectable } from '@nestjs/common';
import { type Breach, currentObservationIds, type FindingView } from '@trisage/finding-model';
import { type Page, windowOf } from '@trisage/server/http';
import { Conditions, Database, notFound, queryOne, type Sql } from '@trisage/server/platform';
import { Rescorer } from '../editing/rescorer';
import { changesOfFindings } from '../store/changes.table';
import { findingById, HIGHEST_FIRST, selectFindings } from '../store/findings.table';
import { ObservationCache, textsOfObservations } from '../store/observations.table';
import { findingConditions, type FindingFilter } from './finding-filter';
import { FindingViews } from './finding-views';

export interface FindingDetailView extends FindingView {
  reports: {
    rule: string;
    title: string;
    path: string | null;
    description: string | null;
    evidence: string | null;
  }[];
  breaches: Breach[];
  history: { type: string; at: string; reason: string }[];
}

@Injectable()
export class FindingList {
  constructor(
    private readonly database: Database,
    private readonly views: FindingViews,
    private readonly rescorer: Rescorer,
  ) {}

  async page(query: FindingFilter & Page): Promise<{ total: number; findings: FindingView[] }> {
    await this.rescorer.catchUpBriefly();
    const { where, values } = findingConditions(query);
    const { total, findings } = await this.database.snapshot(async (sql) => ({
      total: await countOf(sql, query),
      // The page is chosen first, so that only its own rows are read in full.
      findings: await selectFindings(
        sql,
        `WHERE f.id = ANY(ARRAY(SELECT f.id FROM finding f ${where} ORDER BY ${HIGHEST_FIRST} ${windowOf(query)})) ORDER BY ${HIGHEST_FIRST}`,
        values,
      ),
    }));
    return { total, findings: await this.views.of(findings) };
  }

  async detail(id: number): Promise<FindingDetailView> {
    await this.rescorer.catchUpBriefly();
    const { finding, reports, changes } = await this.database.snapshot(async (sql) => {
      const found = await findingById(sql, id);
      const ids = currentObservationIds(found.history);
      const cache = new ObservationCache();
      await cache.load(sql, ids);
      const texts = [...(await textsOfObservations(sql, ids))].map(
        ([observationId, { description, evidence }]) => {
          const { flaw, package: component } = cache.get(observationId);
          return { rule: flaw.rule, title: flaw.title, path: component?.path ?? null, description, evidence };
        },
      );
      return { finding: found, reports: texts, changes: await changesOfFindings(sql, [id]) };
    });
    const [view] = await this.views.of([finding]);
    if (!view) throw notFound(`There is no finding ${id}.`);
    return {
      ...view,
      reports,
      breaches: finding.breaches,
      history: changes.map(({ type, at, reason }) => ({ type, at, reason })),
    };
  }
}

const UNTALLIED = ['asset', 'assetId', 'owner', 'tag', 'cve', 'q', 'kev', 'dueBefore'] as const;

/** From the tallies where the filter allows, so that the usual pages cost the same at any size. */
async function countOf(sql: Sql, filter: FindingFilter): Promise<number> {
  const { state = 'open', band, informational = state === 'all' } = filter;
  const isTallied = !informational && UNTALLIED.every((name) => filter[name] === undefined);
  const { where, values } = isTallied
    ? new Conditions()
        .when(true, `measure = 'state'`)
        .given(state === 'all' ? undefined : state, (value) => `subject = ${value}`)
        .given(band, (value) => `band = ${value}`)
    : findingConditions(filter);
  const counted = isTallied
    ? 'coalesce(sum(amount), 0)::bigint AS total FROM finding_tally'
    : 'count(*) AS total FROM finding f';
  return (await queryOne<{ total: number }>(sql, `SELECT ${counted} ${where}`, values)).total;
}
