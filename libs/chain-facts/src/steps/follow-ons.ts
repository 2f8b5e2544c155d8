import { compareCveIds } from '@trisage/cve-model';
import type { ChainLink, FollowOn } from '../types';
import { sharedProductOf } from './product-keys';
import { explain, transitionOf } from './step-rules';

export function byScore(
  a: Pick<ChainLink, 'score' | 'cveId'>,
  b: Pick<ChainLink, 'score' | 'cveId'>,
): number {
  return b.score - a.score || compareCveIds(b.cveId, a.cveId);
}

/** The candidates that could come after `from` on a shared product, the highest score first. */
export function followOns(from: ChainLink, candidates: readonly ChainLink[]): FollowOn[] {
  const seen = new Set([from.cveId]);
  return [...candidates].sort(byScore).flatMap(({ cveId, facts, products, isKev }) => {
    const step = seen.has(cveId) ? null : transitionOf(from.facts, facts);
    if (!step) return [];
    const sharedProduct = sharedProductOf([from.products, products]);
    if (sharedProduct === null) return [];
    seen.add(cveId);
    return [{ cveId, sharedProduct, isKev, reason: explain(from.cveId, cveId, step) }];
  });
}
