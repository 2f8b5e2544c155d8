import type { AssetView } from '@trisage/local/estate';
import { daysAfter, type ReportData } from './report-data';

export const RECENT_DAYS = 30;

/** How much the scans can be relied on. Each asset is in one of the first three. */
export interface ScanRecency {
  recent: AssetView[];
  lapsed: AssetView[];
  never: AssetView[];
  hosts: number;
  signedInHosts: number;
}

export function scanRecencyOf({ assets, now }: Pick<ReportData, 'assets' | 'now'>): ScanRecency {
  const since = daysAfter(now, -RECENT_DAYS);
  const isRecent = (time: string | null): boolean => time !== null && time >= since;
  const hosts = assets.filter(({ kind }) => kind === 'host');
  return {
    recent: assets.filter(({ lastScanAt }) => isRecent(lastScanAt)),
    lapsed: assets.filter(({ lastScanAt }) => lastScanAt !== null && !isRecent(lastScanAt)),
    never: assets.filter(({ lastScanAt }) => lastScanAt === null),
    hosts: hosts.length,
    signedInHosts: hosts.filter(({ lastCredentialedScanAt }) => isRecent(lastCredentialedScanAt)).length,
  };
}
