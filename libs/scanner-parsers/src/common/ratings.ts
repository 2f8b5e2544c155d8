import { cvssBaseScore, cvssSeverity } from '@trisage/cve-model';
import { asNumber, asText } from '@trisage/text-streams';
import type { ScannerFinding, Severity } from '../types';
import { label } from './texts';

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ['critical', 'high', 'medium', 'low', 'info'];

const SEVERITY_WORDS = new Map<string, Severity>([
  ['critical', 'critical'],
  ['high', 'high'],
  ['important', 'high'],
  ['medium', 'medium'],
  ['moderate', 'medium'],
  ['low', 'low'],
  ...['info', 'information', 'informational', 'none', 'log', 'negligible', 'unimportant', 'unknown'].map(
    (word) => [word, 'info'] as const,
  ),
]);

export function severityOfWord(word: unknown): Severity | null {
  return SEVERITY_WORDS.get(asText(word)?.toLowerCase() ?? '') ?? null;
}

/** A word or a score. Null for "unknown", which counts as information but rates nothing. */
export function statedSeverity(rating: unknown): Severity | null {
  if (asText(rating)?.toLowerCase() === 'unknown') return null;
  return severityOfWord(rating) ?? severityOfScore(asCvssScore(rating));
}

export function severityOfScore(score: number | null): Severity | null {
  if (score === null) return null;
  const severity = cvssSeverity(score, '3.1');
  return severity === 'NONE' ? 'info' : (severity.toLowerCase() as Severity);
}

export function asCvssScore(value: unknown): number | null {
  const score = asNumber(value);
  return score !== null && score >= 0 && score <= 10 ? score : null;
}

/** The first of version 3, else of version 4, else any.  */
export function preferredCvss(ratings: readonly StatedCvss[]): Cvss {
  // Tools write a bare 0 for a flaw that nobody has scored.
  const usable = ratings
    .map(scoredCvss)
    .filter(({ cvssScore, cvssVector }) => cvssScore || (cvssScore === 0 && cvssVector));
  // Vectors often lack their version, so it is told by a metric that only that version has.
  const having = (metric: string): Cvss | undefined =>
    usable.find(({ cvssVector }) => cvssVector?.includes(metric));
  return having('/S:') ?? having('/AT:') ?? usable[0] ?? NO_CVSS;
}

export type Cvss = Pick<ScannerFinding, 'cvssScore' | 'cvssVector'>;

export const NO_CVSS: Cvss = { cvssScore: null, cvssVector: null };

interface StatedCvss {
  score: unknown;
  vector: unknown;
}

/** A vector with no score is scored. */
export function scoredCvss({ score, vector }: StatedCvss): Cvss {
  const cvssVector = label(vector);
  return {
    cvssScore: asCvssScore(score) ?? (cvssVector === null ? null : cvssBaseScore(cvssVector)),
    cvssVector,
  };
}
