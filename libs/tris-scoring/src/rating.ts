import { cvssBaseScore } from '@trisage/cve-model';
import type { ScannerSeverity, Signals } from './types';

/** Missing is not low: a flaw that nobody has rated counts as high. */
export const ASSUMED_RATING = 7.5;

const SCANNER_RATINGS: Record<ScannerSeverity, { least: number; usual: number; most: number }> = {
  critical: { least: 9, usual: 9.5, most: 10 },
  high: { least: 7, usual: 8, most: 8.9 },
  medium: { least: 4, usual: 5.5, most: 6.9 },
  low: { least: 0.1, usual: 2.5, most: 3.9 },
  info: { least: 0, usual: 0, most: 0 },
};

/** How bad the flaw is, on the CVSS scale of 0 to 10. */
export function ratingOf(signals: Signals): number {
  return signals.cvss ? signals.cvss.score : scannerRatingOf(signals);
}

export function scannerRatingOf({ scanner }: Signals): number {
  if (!scanner) return ASSUMED_RATING;
  const { least, usual, most } = SCANNER_RATINGS[scanner.severity];
  const stated = scanner.cvssScore ?? (scanner.cvssVector ? cvssBaseScore(scanner.cvssVector) : null);
  // A scanner's severity often overrules the CVSS score that it quotes, so the score only orders within it.
  return Math.min(most, Math.max(least, stated ?? usual));
}

/** The share of every likelihood point that counts, from 0.3 to 1. */
export function impactOf(rating: number): number {
  return 0.3 + 0.07 * rating;
}

/** The score when only the rating is known: critical is ATTEND, high is TRACK, the rest is MONITOR. */
export function scoreOfRating(rating: number): number {
  return rating < 7 ? (rating * 40) / 7 : rating * 10 - 30;
}

/** The score from the scanner's rating alone. A version match or a guess counts for less than a test. */
export function scannerScoreOf(signals: Signals): number {
  return scoreOfRating(scannerRatingOf(signals)) * certaintyShare(signals);
}

export function certaintyShare({ detection, scanner }: Signals): number {
  // Missing is not low: an assumed rating is not lowered as well.
  if (!scanner) return 1;
  if (detection?.category && detection.category !== 'kernel_headers') return 1;
  if (detection?.method === 'local') return 0.75;
  return detection?.method === 'banner' || detection?.confidence === 'tentative' ? 0.85 : 1;
}

/** A scanner's rating is not enough here: some say "info" or "low" when they have no rating. */
export function isKnownLowImpact({ cvss }: Signals): boolean {
  return cvss != null && cvss.score < 4;
}
