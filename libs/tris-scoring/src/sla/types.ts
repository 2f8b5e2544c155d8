import type { Day } from '@trisage/cve-model';
import type { Band, ScannerSeverity } from '../types';

/** Null means unknown. */
export interface SlaCve {
  id: string;
  kevAddedOn: Day | null;
  kevDueOn?: Day | null;
  automatable: boolean | null;
  technicalImpact: 'partial' | 'total' | null;
}

/** What the policies ask about a finding. Null means unknown. */
export interface SlaSubject {
  severity: ScannerSeverity | null;
  internetFacing: boolean | null;
  cves: readonly SlaCve[];
  /** False when no patch closes it. Unknown if absent. */
  hasPatch?: boolean;
  patchReleasedOn?: Day | null;
}

/** One time limit that a policy sets. */
export interface SlaTerm {
  /** Null for a limit that is no date: the next upgrade. */
  days: number | null;
  /** The clock starts when the finding is found, or on this day if that is later. */
  notBefore: Day | null;
  /** The clock starts on this day instead, even if the finding was found later. */
  since?: { day: Day; event: string };
  /** A date that someone else has set. It holds through its end, and `days` is then null. */
  dueOn?: Day;
  rule: string;
  assumed: string[];
}

export type BandHours = Readonly<Record<Band, number>>;
export type RatingHours = Readonly<Record<Exclude<ScannerSeverity, 'info'>, number>>;
/** The time limits of a custom policy: by band, or by the scanner's rating. */
export type CustomHours = BandHours | RatingHours;
