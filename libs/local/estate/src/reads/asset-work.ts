import { groupBy } from '@trisage/collections';
import { planFixes } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import { describeFixes, membersOfFixes } from './fix-members';
import { selectFixables } from './fix-reader';

interface OpenCounts {
  id: number;
  criticalCount: number;
  highCount: number;
  kevFindings: number;
  overdueFindings: number;
}

/** What is open on an asset, and its first fixes. */
export interface AssetWork {
  counts: OpenCounts;
  actions: string[];
  withoutFix: number;
}

/** By id, for each of the assets that has open findings. */
export async function workOnAssets(
  sql: Sql,
  assetIds: readonly number[],
  mostActions: number,
): Promise<Map<number, AssetWork>> {
  const rows = await sql.query<OpenCounts>(
    `SELECT asset_id AS id, count(*) FILTER (WHERE severity = 'critical') AS "criticalCount",
       count(*) FILTER (WHERE severity = 'high') AS "highCount", count(*) FILTER (WHERE kev_cve_ids <> '{}') AS "kevFindings",
       count(*) FILTER (WHERE overdue) AS "overdueFindings"
     FROM finding WHERE asset_id = ANY($1) AND state = 'open' AND NOT informational GROUP BY asset_id`,
    [assetIds],
  );
  const open = groupBy(await selectFixables(sql, { assetIds }), ({ assetId }) => assetId);
  const plans = rows.map((counts) => ({ counts, ...planFixes(open.get(counts.id) ?? []) }));
  const first = plans.flatMap(({ fixes }) => fixes.slice(0, mostActions));
  const totalRisk = plans.reduce((sum, plan) => sum + plan.totalRisk, 0);
  const described = await describeFixes(sql, await membersOfFixes(sql, first), totalRisk);
  const ofAsset = groupBy(described, ({ worst }) => worst.assetId);
  return new Map(
    plans.map(({ counts, withoutFix }) => [
      counts.id,
      { counts, withoutFix, actions: (ofAsset.get(counts.id) ?? []).map(({ view }) => view.action) },
    ]),
  );
}
