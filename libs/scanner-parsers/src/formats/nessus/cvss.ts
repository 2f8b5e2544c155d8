import { asCvssScore, type Cvss, NO_CVSS } from '../../common/ratings';
import { label } from '../../common/texts';

/** What an export calls the score and the vector of each version. */
export type CvssFields = Record<2 | 3 | 4, { scores: string[]; vectors: string[] }>;

// Version 3 first, as Nessus itself rates by it.
const VERSIONS = [
  [3, 'CVSS:3.0/'],
  [4, 'CVSS:4.0/'],
  [2, ''],
] as const;

export function cvssOf(fields: CvssFields, valueOf: (names: string[]) => string | null): Cvss {
  for (const [version, prefix] of VERSIONS) {
    const cvssScore = asCvssScore(valueOf(fields[version].scores));
    if (cvssScore === null) continue;
    const vector = label(valueOf(fields[version].vectors))?.replace(/^CVSS\d#/, '');
    return { cvssScore, cvssVector: vector?.startsWith('AV:') ? prefix + vector : (vector ?? null) };
  }
  return NO_CVSS;
}
