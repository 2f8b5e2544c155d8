import type { KeepOpenReason } from '../closing/keep-open-reasons';
import type { ScanSource } from '../reports/scan';

/** The record of one rule at one location, as one scan source has reported it. */
export interface Trail extends ScanSource {
  rule: string;
  /** The observations of the last scan that showed the flaw. */
  observationIds: number[];
  lastSeen: string;
  /** A newer scan from the same source no longer showed it. */
  gone: boolean;
  needsCredentials: boolean;
  /** The id of the asset that had it, if it was last seen before that asset was merged into this one. */
  part?: number;
  /** The highest version that showed it. */
  release?: string;
  /** The image that last showed it. */
  build?: string;
  /** Why it is still open although later scans did not show it. */
  gap?: KeepOpenReason;
  /** It was last seen by a scan that release 0.1.0 stored. */
  isOld?: true;
  /** For an old trail, when each line that it could belong to was first scanned without showing it. */
  missedBy?: { line: string; at: string }[];
  /** It comes from a VEX statement, not from a scan. */
  isStatement?: true;
  /** It was brought over from another tool, and no scan has shown it since. */
  isMigrated?: true;
  /** A scan has shown this migrated trail's flaw under another rule. It stays, so that undoing that scan keeps the finding. */
  isSuperseded?: true;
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
  /** When an ambiguous hit, which may have been a new one, was last matched to this finding. */
  doubtedAt?: string;
  /** The observation of the VEX statement that currently applies to it. */
  statementId?: number;
  /** Those of the items that were brought over from another tool. */
  migrationKeys?: string[];
}

export function sightingKey(observationId: number, at: string): string {
  return `${observationId}@${at}`;
}

/** The ids of all the observations that a history refers to. */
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

export function isSameScanner(a: ScanSource, b: ScanSource): boolean {
  return a.scanner === b.scanner && a.tool === b.tool;
}

/** Release 0.1.0 and migrations store less specific lines, so their trails also match a scan's `formerLine`. */
export function isOfLine(trail: Trail, lineScan: ScanSource & { formerLine?: string }): boolean {
  const isSameLine =
    trail.line === lineScan.line ||
    ((trail.isOld ?? trail.isMigrated) === true && (trail.line ?? '') === lineScan.formerLine);
  return isSameLine && trail.scope === lineScan.scope && isSameScanner(trail, lineScan);
}

/** Two sightings on one asset with this same key are always the same finding. */
export function identityOf({ scanner, tool }: ScanSource, location: string, rule: string): string {
  return `${scanner}\0${tool ?? ''}\0${location}\0${rule}`;
}
