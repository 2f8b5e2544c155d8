import type { CvssVector } from '@trisage/cve-model';

/** What an attacker needs first. */
export const REQUIREMENTS = ['none', 'user_action', 'adjacent', 'low_priv', 'high_priv', 'physical'] as const;
export type Requirement = (typeof REQUIREMENTS)[number];

/** What an attacker gains. */
export const GRANTS = [
  'code_exec',
  'high_priv',
  'auth_bypass',
  'credentials',
  'internal_access',
  'file_write',
  'info_disclosure',
  'tampering',
  'dos',
] as const;
export type Grant = (typeof GRANTS)[number];

export const CHAIN_ROLES = ['entry', 'escalation', 'other'] as const;
export type ChainRole = (typeof CHAIN_ROLES)[number];

export const BASES = ['cvss_v4', 'cvss_v3', 'cvss_v2', 'none'] as const;
export type Basis = (typeof BASES)[number];

/** Derived by rule from a CVE's vectors, weaknesses and text. Null is unknown. */
export interface ChainFacts {
  requires: Requirement | null;
  grants: Grant[];
  role: ChainRole | null;
  basis: Basis;
  /** The vector that `basis` names. */
  vector: CvssVector | null;
  wormable: boolean | null;
}

/** A CVE as a possible step of a chain. */
export interface ChainLink {
  cveId: string;
  facts: ChainFacts;
  /** The record's product names, the flawed one first. */
  products: readonly string[];
  isKev: boolean;
  /** Its baseline score, for putting candidates in order. */
  score: number;
}

export interface FollowOn {
  cveId: string;
  sharedProduct: string;
  isKev: boolean;
  reason: string;
}

export interface ChainEvidence {
  source: string;
  text: string;
  url: string | null;
}

export interface Chain {
  /** The same for the same chain, whenever it is worked out. */
  id: string;
  /** `validated`: run in a lab. `reported`: a source says so. `derived`: the facts fit, and no more. */
  kind: 'validated' | 'reported' | 'derived';
  platform: string | null;
  /** CVE ids, in order where that is known. */
  steps: string[];
  evidence: ChainEvidence[];
}

/** Text that may say that CVEs were used together. */
export interface Passage extends ChainEvidence {
  /** The CVE that the text is about, if it calls that "this vulnerability". */
  about: string | null;
}

/** An open finding, with the facts of its CVEs. */
export interface HostFinding {
  id: number;
  /** Equal for findings that one action closes. Null when no fix is known. */
  fixKey: string | null;
  links: readonly Omit<ChainLink, 'products'>[];
}

export interface PathStep {
  findingId: number;
  cveId: string;
  facts: ChainFacts;
}

export interface HostPath {
  entry: PathStep;
  escalation: PathStep;
  reason: string;
}

export interface HostPaths {
  /** Counted in full, however many are listed. */
  total: number;
  /** The most dangerous first. */
  paths: HostPath[];
  /** The one fix that breaks the most paths. */
  bestFix: { fixKey: string; findingIds: number[]; pathsBroken: number } | null;
}
