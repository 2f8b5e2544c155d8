import { impactOf } from '../rating';
import type { Signals } from '../types';

const ACTOR_POINTS = 4;
const RANSOMWARE_POINTS = 4;
const WORMABLE_POINTS = 3;
const CHAIN_ROLE_POINTS = { entry: 2, escalation: 1, other: 0 };

/** Who uses the flaw, and how far it carries them. */
export function intelligencePoints(
  { actors, ransomware, wormable, chainRole }: Signals,
  rating: number,
): number {
  const points =
    (actors?.length ? ACTOR_POINTS : 0) +
    (ransomware ? RANSOMWARE_POINTS : 0) +
    (wormable ? WORMABLE_POINTS : 0) +
    CHAIN_ROLE_POINTS[chainRole ?? 'other'];
  return impactOf(rating) * points;
}
