import { CRITICAL_DAYS, type RemediationRecord } from '@trisage/local/estate';
import type { Freshness } from '@trisage/server/catalog';
import { type AssetCoverage, SCAN_INTERVAL_DAYS } from './scan-coverage';

export const VERDICTS = ['met', 'not_met', 'no_data'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Evidence {
  assets: readonly AssetCoverage[];
  remediation: RemediationRecord;
  intel: Freshness;
  endsToday: boolean;
}

export interface CheckResult {
  status: Verdict;
  passed: number;
  failed: number;
  detail: string;
}

const REGULARLY = `at least every ${SCAN_INTERVAL_DAYS} days`;
const NO_SCANS = 'No scan had been imported for these assets.';

/** One failure is enough to fail, and nothing to count is never a pass. */
function counted(passed: number, failed: number, what: string, whenNone: string): CheckResult {
  if (passed + failed === 0) return { status: 'no_data', passed, failed, detail: whenNone };
  return {
    status: failed > 0 ? 'not_met' : 'met',
    passed,
    failed,
    detail: `${passed} of ${passed + failed} ${what}.`,
  };
}

function overAssets(
  assets: readonly AssetCoverage[],
  passes: (asset: AssetCoverage) => boolean | null,
  what: string,
  whenNone: string,
): CheckResult {
  const results = assets.some(({ lastScanAt }) => lastScanAt !== null) ? assets.map(passes) : [];
  return counted(
    results.filter((one) => one === true).length,
    results.filter((one) => one === false).length,
    what,
    whenNone,
  );
}

function ranking({ assets, remediation: { findings }, intel, endsToday }: Evidence): CheckResult {
  const none = (detail: string): CheckResult => ({ status: 'no_data', passed: 0, failed: 0, detail });
  if (!assets.some(({ isScannedInPeriod }) => isScannedInPeriod))
    return none('No asset was scanned in the period.');
  if (intel.kevDate === null || intel.epssDate === null)
    return none("The catalog lacks KEV or EPSS, so the ranking rests on the scanners' ratings.");
  const detail = `${findings} findings are ranked by TRIS, with KEV of ${intel.kevDate} and EPSS of ${intel.epssDate}.`;
  return intel.stale && endsToday
    ? { status: 'not_met', passed: 0, failed: findings, detail: `${detail} That intelligence is stale.` }
    : { status: 'met', passed: findings, failed: 0, detail };
}

function criticalPatches({ remediation }: Evidence): CheckResult {
  const { criticalInTime, criticalLate, criticalUndated } = remediation;
  const result = counted(
    criticalInTime,
    criticalLate,
    `critical findings whose patch was installed or fell due had it within ${CRITICAL_DAYS} days of its release`,
    'No critical patch was installed or fell due.',
  );
  const undated = `For ${criticalUndated} of them the scanner gave no release date, so the days count from when the flaw was found.`;
  return criticalUndated > 0 ? { ...result, detail: `${result.detail} ${undated}` } : result;
}

const NO_VENDOR_SCAN = "No import is marked as an approved vendor's scan of these assets.";
const vendorScansOf = ({ assets }: Evidence): number =>
  assets.filter(({ vendorResult }) => vendorResult !== null).length;

export const CHECKS = {
  ranking,
  scans: ({ assets }) =>
    overAssets(assets, ({ isRegular }) => isRegular, `assets were scanned ${REGULARLY}`, NO_SCANS),
  internal_scans: ({ assets }) =>
    overAssets(
      assets,
      ({ isRegularInternally }) => isRegularInternally,
      `assets had an internal scan ${REGULARLY}`,
      NO_SCANS,
    ),
  authenticated_scans: ({ assets }) =>
    overAssets(
      assets,
      (asset) => (asset.isHost && asset.isScannedInPeriod ? asset.isAuthenticatedInPeriod : null),
      'scanned hosts had a scan that reports having signed in',
      'No host was scanned in the period.',
    ),
  vendor_scans: (evidence) =>
    overAssets(
      vendorScansOf(evidence) > 0 ? evidence.assets : [],
      ({ isRegularByVendor }) => isRegularByVendor,
      `internet-facing assets were scanned by an approved vendor ${REGULARLY}`,
      NO_VENDOR_SCAN,
    ),
  vendor_results: ({ assets }) =>
    counted(
      assets.filter(({ vendorResult }) => vendorResult === 'passed').length,
      assets.filter(({ vendorResult }) => vendorResult === 'failed').length,
      "assets had nothing rated medium or worse in the vendor's latest scan",
      NO_VENDOR_SCAN,
    ),
  deadlines: ({ remediation: { met, missed } }) =>
    counted(
      met,
      missed,
      'findings that were fixed or fell due met their deadline',
      'No finding was fixed or fell due.',
    ),
  severe_deadlines: ({ remediation: { severeMet, severeMissed } }) =>
    counted(
      severeMet,
      severeMissed,
      'critical and high findings that were fixed or fell due met their deadline',
      'No critical or high finding was fixed or fell due.',
    ),
  critical_in_30_days: criticalPatches,
  other_patches: ({ remediation: { otherPatchesMet, otherPatchesMissed } }) =>
    counted(
      otherPatchesMet,
      otherPatchesMissed,
      'other findings whose patch was installed or fell due met their deadline',
      'No other patch was installed or fell due.',
    ),
  tickets: ({ remediation: { fixed, fixedWithTicket } }) =>
    counted(
      fixedWithTicket,
      fixedWithTicket > 0 ? fixed - fixedWithTicket : 0,
      'fixes name a ticket',
      'No fix of the period names a ticket.',
    ),
} satisfies Record<string, (evidence: Evidence) => CheckResult>;

export type CheckId = keyof typeof CHECKS;

/** A control's first checks are its substance, so the others can fail it but cannot pass it alone. */
export function verdictOf(results: readonly CheckResult[], mainChecks = 1): Verdict {
  if (results.some(({ status }) => status === 'not_met')) return 'not_met';
  return results.slice(0, mainChecks).some(({ status }) => status === 'met') ? 'met' : 'no_data';
}
