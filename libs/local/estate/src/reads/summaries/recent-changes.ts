import { groupBy } from '@trisage/collections';
import type { Clock, Sql } from '@trisage/server/platform';
import type { EstateSource } from '../../estate-source';
import { type FindingFilter, findingConditions, type Ownership } from '../../tables/finding-filter';
import { CHANGE_TYPES, type ChangeType, changesOfFinding } from '../change-types';
import { SummaryCache } from './summary-cache';

const KEPT_MS = 35 * 86_400_000;

/** An asset's changes of one type at one time, with the one of them that is listed first. */
export interface ChangeGroup {
  type: ChangeType;
  time: number;
  count: number;
  score: number;
  findingId: number;
}

export interface AssetChanges {
  assetId: number;
  groups: ChangeGroup[];
}

/** Each asset's changes of the last five weeks, and those that time will bring. */
export class RecentChanges {
  /** Every summary reaches at least this far back. */
  private from = -Infinity;
  private readonly cache = new SummaryCache((sql, filter) => {
    this.from = Math.max(this.from, this.clock.now().getTime() - KEPT_MS);
    return summarise(sql, filter, this.from);
  });

  constructor(private readonly clock: Clock) {}

  /** The groups reach back to `since` or further. They and `sql` show the same moment. */
  read<Result>(
    source: EstateSource,
    { asset, owner, team, tag }: Ownership,
    since: number,
    work: (assets: AssetChanges[], sql: Sql) => Promise<Result>,
  ): Promise<Result> {
    return this.cache.readOwned(source, { asset, owner, team, tag }, async (kept, sql) =>
      work(since >= this.from ? kept : await summarise(sql, { asset, owner, team, tag }, since), sql),
    );
  }
}

async function summarise(sql: Sql, filter: FindingFilter, from: number): Promise<AssetChanges[]> {
  const { where, values } = findingConditions({ ...filter, state: 'all', informational: false });
  const rows = await sql.query<Omit<ChangeGroup, 'type'> & { assetId: number; type: string }>(
    `SELECT f.asset_id AS "assetId", c.type, (extract(epoch FROM c.at) * 1000)::float8 AS time, count(*), max(f.score) AS score,
       (array_agg(f.id ORDER BY f.score DESC, f.id))[1] AS "findingId"
     FROM finding f, LATERAL (${changesOfFinding(`$${values.length + 1}`)}) c ${where} GROUP BY f.asset_id, c.type, c.at`,
    [...values, new Date(from)],
  );
  return [...groupBy(rows, ({ assetId }) => assetId)].map(([assetId, own]) => ({
    assetId,
    groups: own.map(({ type, time, count, score, findingId }) => ({
      // The constant, so that the groups share one text.
      type: CHANGE_TYPES.find((known) => known === type) ?? (type as ChangeType),
      time,
      count,
      score,
      findingId,
    })),
  }));
}
