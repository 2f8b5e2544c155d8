import { distinct, latestOf } from '@trisage/collections';
import { checkLimit } from '@trisage/text-streams';
import type { AssetCoverage, ReportEvent, ScannerFinding } from '../types';
import { idCountOf } from './identifiers';
import { ReportTimes } from './report-times';
import { Warnings } from './warnings';

const BATCH_SIZE = 1000;
const BATCH_IDS = 50_000;

/**
 * What a table's rows have said so far. Exports repeat a finding's row for each of its CVEs, in any order,
 * and a late row may explain an early one's date, so no finding is final before the last row.
 */
export class BufferedReport {
  readonly warnings = new Warnings();
  readonly times = new ReportTimes(this.warnings);
  private readonly findings = new Map<string, ScannerFinding>();

  /** Rows with one `identity` are one finding. Its `firstSeenAt` is still as `times` noted it. */
  add(identity: string, finding: ScannerFinding): void {
    const known = this.findings.get(identity);
    if (!known) return checkLimit('findings', this.findings.set(identity, finding).size);
    // One row that is not suppressed keeps the finding open, wherever it stands.
    if (!finding.suppression) delete known.suppression;
    for (const id of finding.cveIds) known.cveIds.push(id);
    if ((finding.cvssScore ?? -1) > (known.cvssScore ?? -1)) {
      known.cvssScore = finding.cvssScore;
      known.cvssVector = finding.cvssVector;
    }
  }

  /** `complete` adds what was learnt after a finding's own row. */
  *events(
    assets: readonly (readonly [string, AssetCoverage])[],
    policy: string | null,
    complete = (finding: ScannerFinding): ScannerFinding => finding,
  ): Iterable<ReportEvent[]> {
    let batch: ReportEvent[] = assets.map(([key, coverage]) => ({ type: 'asset', key, coverage }));
    let ids = 0;
    for (const finding of this.findings.values()) {
      if (finding.cveIds.length > 1) finding.cveIds = distinct(finding.cveIds).sort();
      finding.firstSeenAt = this.times.instant(finding.firstSeenAt);
      const whole = complete(finding);
      ids += idCountOf(whole);
      if (batch.push({ type: 'finding', finding: whole }) < BATCH_SIZE && ids < BATCH_IDS) continue;
      yield batch;
      [batch, ids] = [[], 0];
    }
    const scannedAt = latestOf(assets.map(([, coverage]) => coverage.scannedAt));
    yield [...batch, { type: 'report', facts: { policy, scannedAt } }, ...this.warnings.toEvents()];
  }
}
