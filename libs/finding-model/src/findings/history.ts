import type { Gap } from '../closing/gaps';
import type { Viewpoint } from '../reports/scan';

/** One rule, as one viewpoint has seen it at one location. */
export interface Trail extends Viewpoint {
  rule: string;
  /** What it said the last time that it saw the flaw. */
  observationIds: number[];
  lastSeen: string;
  /** A newer scan from the same viewpoint no longer showed it. */
  gone: boolean;
  needsCredentials: boolean;
  /** Which of the assets that were merged it was last seen on, if that was before the merge. */
  part?: number;
  /** The highest version that showed it. */
  release?: string;
  /** The image that last showed it. */
  build?: string;
  /** Why the scans that have since missed it did not prove it gone. */
  gap?: Gap;
  /** It was last seen by a scan that did not keep what it covered. */
  isOld?: true;
  /** For such a trail, when each line that it could belong to first missed it. */
  missedBy?: { line: string; at: string }[];
  /** A VEX statement named it, which is no scan. */
  isStatement?: true;
}

/** A stretch of time during which the flaw was there. */
export interface Period {
  from: string;
  to: string | null;
  endedAs: 'fixed' | 'retired' | null;
}

/** What the scans say about one finding. It follows from them alone, whatever order they were imported in. */
export interface History {
  location: string;
  trails: Trail[];
  /** Oldest first, and never empty. */
  periods: Period[];
  /** When the present deadline's clock started. */
  clockStart: string;
  /** For a finding in a file, the key of its first sighting. */
  origin?: string;
  /** When a hit was last taken for this one although it might have been new. */
  doubtedAt?: string;
  /** The observation of the VEX statement that stands about it. */
  statementId?: number;
}

export function sightingKey(observationId: number, at: string): string {
  return `${observationId}@${at}`;
}

/** All that its history points to. */
export function heldObservationIds({ trails, statementId }: History): number[] {
  return [
    ...trails.flatMap(({ observationIds }) => observationIds),
    ...(statementId === undefined ? [] : [statementId]),
  ];
}

export function lastPeriod({ periods }: History): Period {
  const period = periods.at(-1);
  if (!period) throw new Error('A finding must have been seen.');
  return period;
}

export function copyHistory(history: History): History {
  return {
    ...history,
    trails: history.trails.map((trail) => ({ ...trail })),
    periods: history.periods.map((period) => ({ ...period })),
  };
}

export function isSameScanner(a: Viewpoint, b: Viewpoint): boolean {
  return a.scanner === b.scanner && a.tool === b.tool;
}

/** A trail from before lines were kept could be of any line that would have had its name. */
export function isOfLine(trail: Trail, look: Viewpoint & { formerLine?: string }): boolean {
  const isSameLine =
    trail.line === look.line || (trail.isOld === true && (trail.line ?? '') === look.formerLine);
  return isSameLine && trail.scope === look.scope && isSameScanner(trail, look);
}

/** What makes two sightings on one asset the same finding beyond doubt. */
export function identityOf({ scanner, tool }: Viewpoint, location: string, rule: string): string {
  return `${scanner}\0${tool ?? ''}\0${location}\0${rule}`;
}
