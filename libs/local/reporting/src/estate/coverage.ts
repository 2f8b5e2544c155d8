import type { AssetView } from '@trisage/local/findings';
import { daysAfter, type Estate } from './estate';

export const RECENT_DAYS = 30;

/** How much the scans can be relied on. Each asset is in one of the first three. */
export interface Coverage {
  recent: AssetView[];
  lapsed: AssetView[];
  never: AssetView[];
  hosts: number;
  signedInHosts: number;
}

export function coverageOf({ assets, now }: Pick<Estate, 'assets' | 'now'>): Coverage {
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
