import type { Layers } from './types';

/** About what the three layers reach for a KEV entry with every kind of evidence. */
const FULL_SCALE = 75;

/** The threat, validation and intelligence layers, scaled to 0-100. */
export function attackerScore({ threat, validation, intelligence }: Layers): number {
  const scaled = Math.round((100 * (threat + validation + intelligence)) / FULL_SCALE);
  return Math.min(100, Math.max(0, scaled));
}
