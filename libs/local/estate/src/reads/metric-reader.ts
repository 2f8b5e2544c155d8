import type { Day } from '@trisage/cve-model';
import type { TimeRange } from '@trisage/finding-model';
import type { Clock } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import { isLimited } from '../scope/team-source';
import { assetConditions } from '../tables/finding-filter';
import { countEstate, type EstateCounts } from './estate-counts';
import {
  type DecisionInForce,
  exceptionsAt,
  remediationIn,
  type RemediationRecord,
} from './remediation-record';
import type { ScanHistory } from './summaries/scan-records';
import type { Summaries } from './summaries/summaries';
import { isUnfiltered, type MetricsFilter, Tallies } from './tallies';

interface ComplianceRecord {
  histories: ScanHistory[];
  remediation: RemediationRecord;
  exceptions: { total: number; findings: DecisionInForce[] };
}

/** Sums over the findings. */
export class MetricReader {
  constructor(
    private readonly source: EstateSource,
    private readonly summaries: Summaries,
    private readonly clock: Clock,
  ) {}

  /** Days before `since` come as one. */
  tallies(filter: MetricsFilter, since: Day): Promise<Tallies> {
    return isUnfiltered(filter) && !isLimited(this.source)
      ? this.source.snapshot((sql) => Tallies.read(sql, since))
      : this.summaries.tallies.read(this.source, filter, since);
  }

  async counts(): Promise<EstateCounts> {
    const today = this.clock.today();
    const own = isLimited(this.source) ? await this.tallies({}, today) : null;
    return this.source.snapshot(async (sql) => countEstate(sql, own ?? (await Tallies.read(sql, today))));
  }

  /** Of the assets with the tag, retired ones too. They are shared, and must not be changed. */
  scanHistories(tag: string | undefined): Promise<ScanHistory[]> {
    return this.summaries.records.read(this.source, assetConditions({ tag }), async (records) => records);
  }

  /** Of the assets with the tag, retired ones too. */
  complianceRecord(tag: string | undefined, period: TimeRange): Promise<ComplianceRecord> {
    return this.summaries.records.read(this.source, assetConditions({ tag }), async (records, sql) => ({
      histories: records,
      remediation: remediationIn(records, period),
      exceptions: await exceptionsAt(sql, tag, period),
    }));
  }
}
