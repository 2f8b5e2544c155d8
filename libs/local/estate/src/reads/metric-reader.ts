import type { Day } from '@trisage/cve-model';
import type { TimeRange } from '@trisage/finding-model';
import type { Clock } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import { countEstate, type EstateCounts } from './estate-counts';
import {
  type DecisionInForce,
  exceptionsAt,
  remediationIn,
  type RemediationRecord,
} from './remediation-record';
import { type MetricsFilter, Tallies } from './tallies';

export interface OpenCounts {
  id: number;
  criticalCount: number;
  highCount: number;
  kevFindings: number;
  overdueFindings: number;
}

/** Sums over the findings, which the database works out. */
export class MetricReader {
  constructor(
    private readonly source: EstateSource,
    private readonly clock: Clock,
  ) {}

  /** Days before `since` come as one. */
  tallies(filter: MetricsFilter, since: Day): Promise<Tallies> {
    return this.source.snapshot((sql) => Tallies.read(sql, filter, since));
  }

  counts(): Promise<EstateCounts> {
    return this.source.snapshot((sql) => countEstate(sql, this.clock.today()));
  }

  /** For each of the assets that has open findings. */
  openCounts(assetIds: readonly number[]): Promise<OpenCounts[]> {
    return this.source.query<OpenCounts>(
      `SELECT asset_id AS id, count(*) FILTER (WHERE severity = 'critical') AS "criticalCount",
         count(*) FILTER (WHERE severity = 'high') AS "highCount", count(*) FILTER (WHERE kev_cve_ids <> '{}') AS "kevFindings",
         count(*) FILTER (WHERE overdue) AS "overdueFindings"
       FROM finding WHERE asset_id = ANY($1) AND state = 'open' AND NOT informational GROUP BY asset_id`,
      [assetIds],
    );
  }

  remediation(tag: string | undefined, period: TimeRange): Promise<RemediationRecord> {
    return remediationIn(this.source, tag, period);
  }

  exceptions(
    tag: string | undefined,
    period: TimeRange,
  ): Promise<{ total: number; findings: DecisionInForce[] }> {
    return exceptionsAt(this.source, tag, period);
  }
}
