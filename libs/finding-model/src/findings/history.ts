import { distinct } from '@trisage/collections';
import { mappingIdOf } from '@trisage/scanner-parsers';
import type { KeepOpenReason } from '../closing/keep-open-reasons';
import type { ManualEntry, ScanSource } from '../reports/scan';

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
  /** A person called it fixed, and no scan. */
  isClosedByHand?: true;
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
  /** For a finding that was entered by hand. `by` and `note` are those of its latest entry. */
  manual?: Pick<ManualEntry, 'key' | 'by' | 'note'> & { enteredBy: string };
}

/** A finding that returns this soon was never really fixed, so it keeps its deadline. */
const REOPEN_WINDOW_MS = 30 * 86_400_000;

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

/** The CSV mappings whose files have shown the finding. */
export function mappingIdsOf({ trails }: History): number[] {
  return distinct(trails.flatMap((trail) => mappingIdOf(trail) ?? []));
}

/** Opens a closed finding again. */
export function startPeriod(history: History, at: string): void {
  const period = lastPeriod(history);
  // A retirement is dated when it was decided, which can be after the scan that undoes it.
  if (period.to === null || period.to > at) period.to = at;
  history.periods.push({ from: at, to: null, endedAs: null });
  if (Date.parse(at) - Date.parse(period.to) > REOPEN_WINDOW_MS) history.clockStart = at;
}

export function endPeriod(history: History, at: string, endedAs: 'fixed' | 'retired'): void {
  const period = lastPeriod(history);
  if (period.to !== null) return;
  Object.assign(
    period,
    { to: at, endedAs },
    history.manual && endedAs === 'fixed' && { isClosedByHand: true },
  );
  history.trails.forEach(markGone);
}

export function markGone(trail: Trail): void {
  trail.gone = true;
  delete trail.gap;
  delete trail.missedBy;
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
  // Another tool may have kept only part of the tool's name, or none of it.
  const mayBeSameTool =
    trail.isMigrated === true &&
    trail.scanner === lineScan.scanner &&
    (lineScan.tool ?? '').includes(trail.tool ?? '');
  return isSameLine && trail.scope === lineScan.scope && (isSameScanner(trail, lineScan) || mayBeSameTool);
}

/** Two sightings on one asset with this same key are always the same finding. */
export function identityOf({ scanner, tool }: ScanSource, location: string, rule: string): string {
  return `${scanner}\0${tool ?? ''}\0${location}\0${rule}`;
}
