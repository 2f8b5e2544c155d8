import type { ScannerFinding, Suppression } from '@trisage/scanner-parsers';

export const PLAIN_FIELDS = [
  'rule',
  'kind',
  'title',
  'description',
  'severity',
  'cvssScore',
  'cvssVector',
  'solution',
] as const;
export const LIST_FIELDS = ['cveIds', 'aliases', 'cweIds'] as const;
type FlawField = (typeof PLAIN_FIELDS | typeof LIST_FIELDS)[number];

/** What a scanner says of a rule wherever it fires. Stored once, however many assets have it. */
export interface DescribedFlaw extends Pick<ScannerFinding, FlawField> {
  digest: string;
}

export type Flaw = Omit<DescribedFlaw, 'description'>;

/** A report's statement that a finding is ignored, accepted, a false positive or not affected. */
export interface ReportedSuppression extends Suppression {
  /** The report's file name. */
  report: string;
  /** The uploader's role allows this decision. */
  isAuthorised: boolean;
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
  | 'keyColumns'
  | 'isStatement'
> {
  suppression?: ReportedSuppression;
  /** The report suppresses it, and the report's summary leaves it out. */
  isUncounted?: true;
  /** Set for an item that was brought over from another tool, in place of a scan. It tells the item from the asset's others. */
  migrationKey?: string;
  /** That tool kept only part of the location, or none of it. */
  isLocationPartial?: true;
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
