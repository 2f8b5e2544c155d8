import { asNumber, asText } from '@trisage/text-streams';
import type { Severity } from '../types';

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
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  if (score >= 4) return 'medium';
  return score > 0 ? 'low' : 'info';
}

export function asCvssScore(value: unknown): number | null {
  const score = asNumber(value);
  return score !== null && score >= 0 && score <= 10 ? score : null;
}
