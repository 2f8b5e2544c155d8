import { scanSourceKey } from '../reports/scan';
import type { History, Trail } from './history';

export type StoredHistory = Omit<History, 'trails'> & {
  trails: (Omit<Trail, 'lastSeen'> & { lastSeen: string | null })[];
};

/**
 * Leaves out each `lastSeen` that is the time of the asset's latest scan, which the asset holds. A rescan
 * that changes nothing then rewrites no finding.
 */
export function toStoredHistory(
  history: History,
  latestScans: Readonly<Record<string, string>>,
): StoredHistory {
  const stored = (trail: Trail): string | null =>
    trail.lastSeen === latestScans[scanSourceKey(trail)] ? null : trail.lastSeen;
  return { ...history, trails: history.trails.map((trail) => ({ ...trail, lastSeen: stored(trail) })) };
}

export function fromStoredHistory(
  history: StoredHistory,
  latestScans: Readonly<Record<string, string>>,
): History {
  const trails = history.trails.map((trail) => {
    const lastSeen = trail.lastSeen ?? latestScans[scanSourceKey(trail)];
    if (!lastSeen) throw new Error('A finding points to a scan that its asset does not have.');
    return { ...trail, lastSeen };
  });
  return { ...history, trails };
}
