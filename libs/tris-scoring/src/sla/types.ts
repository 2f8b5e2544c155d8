import type { Day } from '@trisage/cve-model';
import type { ScannerSeverity } from '../types';

/** Null means unknown. */
export interface SlaCve {
  id: string;
  kevAddedOn: Day | null;
  automatable: boolean | null;
  technicalImpact: 'partial' | 'total' | null;
}

/** What the policies ask about a finding. Null means unknown. */
export interface SlaSubject {
  severity: ScannerSeverity | null;
  internetFacing: boolean | null;
  cves: readonly SlaCve[];
}

/** One time limit that a policy sets. */
export interface SlaTerm {
  /** Null for a limit that is no date: the next upgrade. */
  days: number | null;
  /** The clock starts when the finding is found, or on this day if that is later. */
  notBefore: Day | null;
  rule: string;
  assumed: string[];
}
