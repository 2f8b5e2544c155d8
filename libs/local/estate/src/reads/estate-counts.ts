import { FINDING_STATES, type FindingState } from '@trisage/finding-model';
import type { Severity } from '@trisage/scanner-parsers';
import { queryOne, type Sql } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { countsBy, type Tallies } from './tallies';

interface AssetCounts {
  totalAssets: number;
  retiredAssets: number;
  unscannedAssets: number;
  unownedAssets: number;
  totalImports: number;
}

export interface EstateCounts extends AssetCounts {
  uniqueCVEs: number;
  totalFindings: number;
  openFindings: number;
  overdueFindings: number;
  kevFindings: number;
  states: Record<FindingState, number>;
  bands: Record<Band, number>;
  severity: Record<Severity, number>;
}

export async function countEstate(sql: Sql, tallies: Tallies): Promise<EstateCounts> {
  const assets = await queryOne<AssetCounts>(
    sql,
    `SELECT count(*) FILTER (WHERE NOT retired) AS "totalAssets", count(*) FILTER (WHERE retired) AS "retiredAssets",
       count(*) FILTER (WHERE NOT retired AND last_scan_at IS NULL) AS "unscannedAssets",
       count(*) FILTER (WHERE NOT retired AND owner IS NULL) AS "unownedAssets",
       (SELECT count(*) FROM scan_import) AS "totalImports"
     FROM asset`,
  );
  return {
    ...assets,
    uniqueCVEs: tallies.openCves,
    totalFindings: tallies.sum('state'),
    openFindings: tallies.inState('open'),
    overdueFindings: tallies.sum('overdue'),
    kevFindings: tallies.sum('kev'),
    states: countsBy(FINDING_STATES, (state) => tallies.inState(state)),
    bands: tallies.openByBand(),
    severity: tallies.openBySeverity(),
  };
}
