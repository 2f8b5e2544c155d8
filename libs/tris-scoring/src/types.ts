import type { Day, Detection, ExploitMaturity } from '@trisage/cve-model';

export type Band = 'ACT' | 'ATTEND' | 'TRACK' | 'MONITOR';
export type ScannerSeverity = 'critical' | 'high' | 'medium' | 'low' | 'info';
export type Level = 'low' | 'medium' | 'high' | 'critical';
export type DataClassification = 'public' | 'internal' | 'confidential' | 'restricted';

export interface ExploitedReport {
  /** As a sentence would name it: `ENISA`, `VulnCheck KEV`, `your team`. */
  source: string;
  dateAdded: Day;
}

/** Everything that a baseline score depends on, as plain JSON. Absent and null both mean unknown. */
export interface Signals {
  asOf: Day;
  /** Absent for a finding that names no CVE. */
  cveId?: string | null;
  rejected?: boolean;
  publishedOn?: Day | null;
  cvss?: { score: number; vector?: string | null } | null;
  /** For a finding. It stands in for a missing `cvss`, and gives the least that the finding scores. */
  scanner?: {
    severity: ScannerSeverity;
    cvssScore?: number | null;
    cvssVector?: string | null;
    /** A person found and rated it. That changes the wording, and not the score. */
    isPerson?: boolean;
  } | null;
  /** For a finding, what the scanner showed on the asset. */
  detection?: Detection | null;
  epss?: { score: number; day?: Day | null } | null;
  /** The same model's score some days earlier, to tell a rise. */
  earlierEpss?: { score: number; day: Day } | null;
  /** No score depends on `dueDate`, which is for the SLA policy of KEV's due dates. */
  kev?: { dateAdded: Day; dueDate?: Day | null } | null;
  /** Who besides CISA reports it as exploited, earliest first. */
  exploitedReports?: readonly ExploitedReport[] | null;
  ssvcExploitation?: 'none' | 'poc' | 'active' | null;
  /** The most mature public exploit, and the name of the source that lists it. */
  exploit?: { maturity: ExploitMaturity; source: string } | null;
  /** Names of actors with documented use. */
  actors?: readonly string[] | null;
  ransomware?: boolean | null;
  wormable?: boolean | null;
  chainRole?: 'entry' | 'escalation' | 'other' | null;
}

/** What is known of the asset. The names are those of both APIs. */
export interface AssetContext {
  internet_facing?: boolean;
  reachable?: boolean;
  compensating_controls?: boolean;
  asset_criticality?: Level;
  business_impact?: Level;
  data_classification?: DataClassification;
}

export type LayerName =
  'intrinsic' | 'threat' | 'temporal' | 'validation' | 'intelligence' | 'exposure' | 'business';

/** Each layer's signed whole points. They add up to the score. */
export type Layers = Record<LayerName, number>;

export interface TrisScore {
  /** A whole number from 0 to 100. */
  score: number;
  /** The unrounded value, for ranking. */
  exact: number;
  band: Band;
  layers: Layers;
}
