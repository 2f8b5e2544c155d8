import { Injectable } from '@nestjs/common';
import { FINDING_STATES, type FindingState, SEVERITIES } from '@trisage/finding-model';
import type { Severity } from '@trisage/scanner-parsers';
import { Clock, Database, queryOne } from '@trisage/server/platform';
import { type Band, BANDS } from '@trisage/tris-scoring';
import { Rescorer } from '../editing/rescorer';

interface AssetCounts {
  totalAssets: number;
  retiredAssets: number;
  unscannedAssets: number;
  unownedAssets: number;
  totalImports: number;
  uniqueCVEs: number;
}

export interface EstateCounts extends AssetCounts {
  totalFindings: number;
  openFindings: number;
  overdueFindings: number;
  kevFindings: number;
  states: Record<FindingState, number>;
  bands: Record<Band, number>;
  severity: Record<Severity, number>;
}

interface Tally {
  state: FindingState;
  band: Band;
  severity: Severity;
  isOverdue: boolean;
  isKev: boolean;
  count: number;
}

@Injectable()
export class AssetStats {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly rescorer: Rescorer,
  ) {}

  async count(): Promise<EstateCounts> {
    await this.rescorer.catchUpBriefly();
    const { assets, tallies } = await this.database.snapshot(async (sql) => ({
      assets: await queryOne<AssetCounts>(
        sql,
        `SELECT count(*) FILTER (WHERE NOT retired) AS "totalAssets", count(*) FILTER (WHERE retired) AS "retiredAssets",
           count(*) FILTER (WHERE NOT retired AND last_scan_at IS NULL) AS "unscannedAssets",
           count(*) FILTER (WHERE NOT retired AND owner IS NULL) AS "unownedAssets",
           (SELECT count(*) FROM scan_import) AS "totalImports",
           (SELECT count(DISTINCT cve) FROM finding, unnest(cve_ids) AS cve WHERE state = 'open') AS "uniqueCVEs"
         FROM asset`,
      ),
      tallies: await sql.query<Tally>(
        `SELECT state, band, severity, due_at < $1 AS "isOverdue", kev_cve_ids <> '{}' AS "isKev", count(*)
         FROM finding WHERE NOT informational GROUP BY 1, 2, 3, 4, 5`,
        [this.clock.now()],
      ),
    }));
    const open = tallies.filter(({ state }) => state === 'open');
    return {
      ...assets,
      totalFindings: sum(tallies),
      openFindings: sum(open),
      overdueFindings: sum(open.filter(({ isOverdue }) => isOverdue)),
      kevFindings: sum(open.filter(({ isKev }) => isKev)),
      states: split(tallies, 'state', FINDING_STATES),
      bands: split(open, 'band', BANDS),
      severity: split(open, 'severity', SEVERITIES),
    };
  }
}

function sum(tallies: Tally[]): number {
  return tallies.reduce((total, { count }) => total + count, 0);
}

function split<Field extends 'state' | 'band' | 'severity'>(
  tallies: Tally[],
  field: Field,
  values: readonly Tally[Field][],
): Record<Tally[Field], number> {
  const counts = values.map((value) => [value, sum(tallies.filter((tally) => tally[field] === value))]);
  return Object.fromEntries(counts) as Record<Tally[Field], number>;
}
