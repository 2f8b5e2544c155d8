import type { Decision, ScannerId } from '@trisage/finding-model';
import type { FormatId, ScannedAsset, ScannerFinding } from '@trisage/scanner-parsers';

/** How pipelines say where an upload belongs, which decides its scope. */
export const NAMINGS = ['names', 'engagement', 'test', 'uuid'] as const;

export interface ReadOptions {
  namedBy: (typeof NAMINGS)[number];
  /** A product's or a project's name. */
  only?: string;
}

export interface Note {
  author: string | null;
  text: string;
  at: string | null;
}

export interface SourceDecision extends Pick<Decision, 'state' | 'reason'> {
  justification?: Decision['justification'];
  by?: string | null;
  at?: string | null;
  expiresAt?: string | null;
}

export interface SourceFinding {
  /** How to find it in the other tool. */
  label: string;
  /** Null, or without a name, if the other tool did not keep what was scanned. */
  asset: ScannedAsset | null;
  /** What the report probably calls that. */
  likelyAsset?: ScannedAsset;
  isLocationPartial?: true;
  /** With the rule and the location that its scanner's report gives it. */
  finding: ScannerFinding;
  decision: SourceDecision | null;
  notes: Note[];
}

/** What one series of uploads has shown, in the terms in which its next upload will be stored. */
export interface SourceScan {
  name: string;
  format: FormatId;
  scanner: ScannerId;
  tool: string | null;
  scope: string;
  /** What the asset of an upload that names none is called. */
  defaultAsset: string;
  /** No earlier than the last upload, so that only a later report closes anything. */
  at: string | null;
  findings: SourceFinding[];
}

export interface NotCarried {
  what: string;
  why: string;
}

export interface Source {
  scans: SourceScan[];
  notCarried: NotCarried[];
}
