import { compareText } from '@trisage/collections';
import { assetRiskScore, POINTS_TO_DOUBLE } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import type { SummaryFilter } from './summary-cache';

/** Of an asset's open findings. */
export interface AssetRisk extends Record<Band, number> {
  assetId: number;
  name: string;
  /** The highest score, or -1 with none. */
  worst: number;
  risk: number;
  riskScore: number;
}

export async function summariseRisks(sql: Sql, { assetIds }: SummaryFilter): Promise<AssetRisk[]> {
  const rows = await sql.query<AssetRisk>(
    `SELECT a.id AS "assetId", a.name, open.*, 0 AS "riskScore" FROM asset a, LATERAL (
       SELECT coalesce(max(score), -1) AS worst, coalesce(sum(100 * power(2, (score - 100) / ${POINTS_TO_DOUBLE})), 0) AS risk,
         count(*) FILTER (WHERE band = 'ACT') AS "ACT", count(*) FILTER (WHERE band = 'ATTEND') AS "ATTEND",
         count(*) FILTER (WHERE band = 'TRACK') AS "TRACK", count(*) FILTER (WHERE band = 'MONITOR') AS "MONITOR"
       FROM finding WHERE asset_id = a.id AND (state = 'open' AND NOT informational) IS TRUE
     ) open WHERE a.id = ANY($1)`,
    [assetIds],
  );
  return rows.map((row) => ({
    ...row,
    riskScore: row.worst < 0 ? 0 : assetRiskScore(row.worst, row.risk),
    // Rounded, since the order of a sum moves its last digits.
    risk: Math.fround(row.risk),
  }));
}

export function riskiestFirst(a: AssetRisk, b: AssetRisk): number {
  return (
    b.riskScore - a.riskScore ||
    b.worst - a.worst ||
    b.risk - a.risk ||
    compareText(a.name, b.name) ||
    a.assetId - b.assetId
  );
}
