import type { ScannerFinding } from '@trisage/scanner-parsers';
import type { ReportedSuppression } from '../decisions/report-decision';

/** What a scanner says of a rule wherever it fires. Stored once, however many assets have it. */
export interface Flaw extends Pick<
  ScannerFinding,
  | 'rule'
  | 'kind'
  | 'title'
  | 'cveIds'
  | 'aliases'
  | 'cweIds'
  | 'severity'
  | 'cvssScore'
  | 'cvssVector'
  | 'solution'
> {
  digest: string;
}

export interface DescribedFlaw extends Flaw {
  description: string | null;
}

/** What is particular to one item of a report. */
export interface SightingDetails extends Pick<
  ScannerFinding,
  | 'location'
  | 'package'
  | 'installedVersion'
  | 'fixedVersion'
  | 'firstSeenAt'
  | 'needsCredentials'
  | 'detection'
  | 'fixFacts'
  | 'hit'
  | 'formerLocation'
  | 'isStatement'
> {
  suppression?: ReportedSuppression;
  /** Equal for items that say exactly the same. */
  digest: string;
}

export interface Sighting extends SightingDetails {
  flawDigest: string;
  evidence: string | null;
}

/** A stored sighting. It never changes, and later scans that see the same thing point to it. */
export interface Observation extends SightingDetails {
  id: number;
  flaw: Flaw;
  /** The line that its evidence names, for one that was stored without its `hit`. */
  evidenceLine?: number;
}

export type ObservationLookup = (id: number) => Observation;
