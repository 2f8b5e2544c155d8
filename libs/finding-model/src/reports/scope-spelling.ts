import { normalName } from '@trisage/text-streams';
import type { Asset } from '../assets/asset';

/** A scope as the asset's earlier scans spell it, so that one which only looks the same still closes their findings. */
export function scopeOn({ latestScans }: Pick<Asset, 'latestScans'>, scope: string): string {
  const known = Object.keys(latestScans).map((source) => source.replace(/^[^/]*\/[^/]*\/|\n[^]*/g, ''));
  if (known.includes(scope)) return scope;
  const normal = normalName(scope);
  return known.find((other) => normalName(other) === normal) ?? normal;
}
