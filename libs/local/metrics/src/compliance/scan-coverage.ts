import { memoize } from '@trisage/collections';
import type { TimeRange } from '@trisage/finding-model';
import type { ScanEntry, ScanHistory } from '@trisage/local/estate';

/** The longest that three calendar months can be. */
export const SCAN_INTERVAL_DAYS = 92;
const SCAN_INTERVAL_MS = SCAN_INTERVAL_DAYS * 86_400_000;

/** How one asset had been scanned by the end of a period. */
export interface AssetCoverage {
  id: number;
  name: string;
  isHost: boolean;
  lastScanAt: string | null;
  isScannedInPeriod: boolean;
  isAuthenticatedInPeriod: boolean;
  isRegular: boolean;
  isRegularInternally: boolean;
  /** Null where no approved vendor's scan is called for: it is not known to face the internet, and never had one. */
  isRegularByVendor: boolean | null;
  /** Of its latest scan by an approved vendor. */
  vendorResult: ScanEntry['vendorResult'];
}

/** Null for an asset that was not yet known, or was retired, at the end of the period. */
export function coverageOf(asset: ScanHistory, period: TimeRange): AssetCoverage | null {
  const looks = asset.scans.filter(({ at }) => at <= period.to);
  // An inventory has no dates, so an asset that one names counts as always having been there.
  if (looks.length === 0 && !asset.isDeclared) return null;
  const scans = looks.filter(({ reachable }) => reachable);
  const lastScanAt = scans.at(-1)?.at ?? null;
  const isRetired = asset.retirements.some(
    (event) => event.decidedAt <= period.to && (lastScanAt ?? '') <= event.at,
  );
  if (isRetired) return null;

  const inPeriod = scans.filter(({ at }) => at >= period.from);
  const byVendor = scans.filter(({ vendorResult }) => vendorResult !== null);
  const internal = scans.filter(({ vendorResult }) => vendorResult === null);
  return {
    id: asset.assetId,
    name: asset.name,
    isHost: asset.isHost,
    lastScanAt,
    isScannedInPeriod: inPeriod.length > 0,
    isAuthenticatedInPeriod: inPeriod.some(({ isAuthenticated }) => isAuthenticated),
    isRegular: isRegular(scans, period),
    isRegularInternally: isRegular(internal, period),
    isRegularByVendor: asset.isInternetFacing || byVendor.length > 0 ? isRegular(byVendor, period) : null,
    vendorResult: byVendor.at(-1)?.vendorResult ?? null,
  };
}

/** Every asset asks about the same end. */
const intervalBefore = memoize((end: string) => new Date(Date.parse(end) - SCAN_INTERVAL_MS).toISOString());

/** From its first scan on, it was at no time in the period more than the interval past its last one. */
function isRegular(scans: readonly ScanEntry[], { from, to }: TimeRange): boolean {
  if (scans.length === 0) return false;
  const recent = intervalBefore(to);
  return scans.every(({ at }, index) => {
    const next = scans[index + 1]?.at ?? to;
    return next <= from || at >= recent || Date.parse(next) - Date.parse(at) <= SCAN_INTERVAL_MS;
  });
}
