import { memoize } from '@trisage/collections';
import { type CvssLevel, type CvssRating, type CvssVector, parseCvssVector } from '@trisage/cve-model';
import type { Basis } from '../types';

/** A few thousand vectors cover every CVE, and parsing one costs as much as the rules do. */
const parsed = memoize(parseCvssVector);

export interface Vectors {
  /** The first readable vector of version 3 or 4. */
  modern: CvssVector | null;
  v2: CvssVector | null;
}

export function vectorsOf(ratings: readonly CvssRating[]): Vectors {
  const vectors: Vectors = { modern: null, v2: null };
  for (const rating of ratings) {
    const vector = rating.vector === null ? null : parsed(rating.vector);
    if (vector) vectors[vector.version === '2.0' ? 'v2' : 'modern'] ??= vector;
  }
  return vectors;
}

export function basisOf(vector: CvssVector | null): Basis {
  if (!vector) return 'none';
  if (vector.version === '2.0') return 'cvss_v2';
  return vector.version === '4.0' ? 'cvss_v4' : 'cvss_v3';
}

/** Version 2 rates the takeover of an unprivileged process as "partial". */
export function isSevere(vector: CvssVector | null, level: CvssLevel | undefined): boolean {
  return level === 'high' || (level === 'low' && vector?.version === '2.0');
}
