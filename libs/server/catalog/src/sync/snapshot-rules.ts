import type { Day } from '@trisage/cve-model';

interface Issue {
  day: Day;
  releasedAt: string | null;
}

/** Publishers do withdraw entries, but only a few at a time. */
const MOST_LOST_SHARE = 0.1;
const ALWAYS_PLAUSIBLE_LOSS = 5;

/** A file that says its day goes before one that does not. */
export function newestFirst(a: Issue & { undated: boolean }, b: Issue & { undated: boolean }): number {
  return (
    Number(a.undated) - Number(b.undated) ||
    b.day.localeCompare(a.day) ||
    (b.releasedAt ?? '').localeCompare(a.releasedAt ?? '')
  );
}

export function supersedes(next: Issue & { entries: number }, held: Issue & { entries: number }): boolean {
  if (next.day !== held.day) return next.day > held.day;
  if (held.releasedAt === null) return true;
  // KEV's CSV has no time of day. Within a day the catalogue only grows.
  return next.releasedAt === null ? next.entries > held.entries : next.releasedAt >= held.releasedAt;
}

export function isSuspiciouslySmaller(entries: number, heldEntries: number): boolean {
  return heldEntries - entries > Math.max(ALWAYS_PLAUSIBLE_LOSS, heldEntries * MOST_LOST_SHARE);
}

export function shrinkComplaint(entries: number, heldEntries: number, noun: string): string {
  return `it lists ${entries} ${noun} where the last one listed ${heldEntries}, so it may be incomplete. If it is right, sync with --allow-shrink`;
}
