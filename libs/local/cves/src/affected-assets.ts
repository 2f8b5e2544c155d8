import { Injectable } from '@nestjs/common';
import { distinct, groupBy } from '@trisage/collections';
import { findingConditions, FindingList } from '@trisage/local/findings';
import { Field, NullableField } from '@trisage/server/http';
import { Database, queryOne } from '@trisage/server/platform';
import { type AssetContext, type Band, BANDS } from '@trisage/tris-scoring';

const FINDINGS_READ = 200;

export class AffectedAsset {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @NullableField('text') owner!: string | null;
  @Field('integer', 'Of its worst open finding that names the CVE, as are the fields below.') score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @NullableField('time') dueAt!: string | null;
  @NullableField('text') package!: string | null;
  @NullableField('text') installedVersion!: string | null;
  @NullableField('text', "The fixed version, or the scanner's solution.") fix!: string | null;
  @Field(['text'], 'The ports, packages or paths of all such findings.') locations!: string[];
  @Field(['integer']) findingIds!: number[];
}

export interface Exposure {
  affectedAssetCount: number;
  affectedAssets: AffectedAsset[];
}

export interface AssetInContext {
  id: number;
  name: string;
  context: AssetContext;
}

/** The user's assets that have an open finding which names a CVE. */
@Injectable()
export class AffectedAssets {
  constructor(
    private readonly database: Database,
    private readonly findings: FindingList,
  ) {}

  /** The worst first. */
  async of(cve: string): Promise<Exposure> {
    const { total, findings } = await this.findings.page({ cve, limit: FINDINGS_READ });
    const affectedAssets = [...groupBy(findings, ({ assetId }) => assetId)].flatMap(([id, all]) =>
      all.slice(0, 1).map((worst) => ({
        id,
        name: worst.asset,
        owner: worst.owner,
        score: worst.score,
        band: worst.band,
        dueAt: worst.dueAt,
        package: worst.package,
        installedVersion: worst.installedVersion,
        fix: worst.fix,
        locations: distinct(all.flatMap(({ location }) => location || [])),
        findingIds: all.map((finding) => finding.id),
      })),
    );
    const affectedAssetCount = total > findings.length ? await this.count(cve) : affectedAssets.length;
    return { affectedAssetCount, affectedAssets };
  }

  /** One asset for each context that occurs among them. */
  async contextsOf(cve: string): Promise<AssetInContext[]> {
    const { where, values } = findingConditions({ cve });
    const rows = await this.database.query<{ id: number; name: string; context: string }>(
      `SELECT DISTINCT ON (context) id, name, context FROM asset
       WHERE id IN (SELECT f.asset_id FROM finding f ${where}) ORDER BY context, name`,
      values,
    );
    return rows.map((row) => ({ ...row, context: JSON.parse(row.context) as AssetContext }));
  }

  private async count(cve: string): Promise<number> {
    const { where, values } = findingConditions({ cve });
    const sql = `SELECT count(DISTINCT f.asset_id) AS count FROM finding f ${where}`;
    return (await queryOne<{ count: number }>(this.database, sql, values)).count;
  }
}
