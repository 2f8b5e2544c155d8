import { cvssBaseScore } from '@trisage/cve-model';
import type { Cvss } from './package-finding';
import { asCvssScore } from './ratings';
import { label } from './texts';

/** The first of version 3, else of version 4, else any. A vector with no score is scored. */
export function preferredCvss(ratings: readonly { score: unknown; vector: unknown }[]): Cvss {
  const usable = ratings.flatMap(({ score, vector }) => {
    const cvssVector = label(vector);
    const cvssScore = asCvssScore(score) ?? (cvssVector === null ? null : cvssBaseScore(cvssVector));
    // Tools write a bare 0 for a flaw that nobody has scored.
    return cvssScore === null || (cvssScore === 0 && cvssVector === null) ? [] : [{ cvssScore, cvssVector }];
  });
  // Vectors often lack their version, so it is told by a metric that only that version has.
  const having = (metric: string): Cvss | undefined =>
    usable.find(({ cvssVector }) => cvssVector?.includes(metric));
  return having('/S:') ?? having('/AT:') ?? usable[0] ?? { cvssScore: null, cvssVector: null };
}
