import type { Band } from './types';

/** Most urgent first. */
export const BANDS: readonly Band[] = ['ACT', 'ATTEND', 'TRACK', 'MONITOR'];

export const BAND_MINIMUMS: Readonly<Record<Band, number>> = { ACT: 80, ATTEND: 60, TRACK: 40, MONITOR: 0 };

export const DEFAULT_SLA_HOURS: Readonly<Record<Band, number>> = {
  ACT: 72,
  ATTEND: 336,
  TRACK: 1440,
  MONITOR: 4320,
};

export function bandOf(wholeScore: number): Band {
  return BANDS.find((band) => wholeScore >= BAND_MINIMUMS[band]) ?? 'MONITOR';
}

/** Letter case and surrounding space are forgiven. */
export function parseBand(text: string): Band | null {
  const name = text.trim().toUpperCase();
  return BANDS.find((band) => band === name) ?? null;
}

/** True when `band` is as urgent as `threshold`, or more. */
export function reaches(band: Band, threshold: Band): boolean {
  return BAND_MINIMUMS[band] >= BAND_MINIMUMS[threshold];
}
