import type { Asset, Scan, TimeRange } from '@trisage/finding-model';
import type { StoredEvent } from '@trisage/local/estate';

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
  /** What its latest scan by an approved vendor showed. */
  vendorObservationIds: number[] | null;
}

/** Null for an asset that was not yet known, or was retired, at the end of the period. */
export function coverageOf(
  asset: Asset,
  events: readonly StoredEvent[],
  vendorImports: ReadonlySet<number | null>,
  period: TimeRange,
): AssetCoverage | null {
  const looks = events
    .filter((event): event is StoredEvent & Scan => event.type === 'scan' && event.at <= period.to)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  // An inventory has no dates, so an asset that one names counts as always having been there.
  if (looks.length === 0 && asset.declared === null) return null;
  const scans = looks.filter(({ reachable }) => reachable);
  const lastScanAt = scans.at(-1)?.at ?? null;
  const isRetired = events.some(
    (event) => event.type === 'retirement' && event.decidedAt <= period.to && (lastScanAt ?? '') <= event.at,
  );
  if (isRetired) return null;

  const inPeriod = scans.filter(({ at }) => at >= period.from);
  const byVendor = scans.filter(({ importId }) => vendorImports.has(importId));
  const internal = scans.filter(({ importId }) => !vendorImports.has(importId));
  return {
    id: asset.id,
    name: asset.name,
    isHost: asset.kind === 'host',
    lastScanAt,
    isScannedInPeriod: inPeriod.length > 0,
    isAuthenticatedInPeriod: inPeriod.some(({ credentials }) => credentials === 'used'),
    isRegular: isRegular(scans, period),
    isRegularInternally: isRegular(internal, period),
    isRegularByVendor:
      asset.context.internet_facing || byVendor.length > 0 ? isRegular(byVendor, period) : null,
    vendorObservationIds: byVendor.at(-1)?.observationIds ?? null,
  };
}

/** From its first scan on, it was at no time in the period more than the interval past its last one. */
function isRegular(scans: readonly Scan[], { from, to }: TimeRange): boolean {
  return (
    scans.length > 0 &&
    scans.every(({ at }, index) => {
      const next = scans[index + 1]?.at ?? to;
      return next <= from || Date.parse(next) - Date.parse(at) <= SCAN_INTERVAL_MS;
    })
  );
}
