import { maxBy } from '@trisage/collections';
import { planFixes } from '@trisage/finding-model';
import type { FindingSummary } from '@trisage/local/estate';
import type { Band } from '@trisage/tris-scoring';

type BandedFix = ReturnType<typeof planFixes>['fixes'][number] & { band: Band | undefined };

/** The roadmap asks for the same plan once for each phase. */
const plans = new WeakMap<readonly FindingSummary[], BandedFix[]>();

/** Each with the band of the worst finding that it closes. */
export function plannedFixes(items: readonly FindingSummary[]): BandedFix[] {
  const known = plans.get(items);
  if (known) return known;
  const byId = new Map(items.map((item) => [item.id, item]));
  const fixes = planFixes(items).fixes.map((fix) => {
    const closed = fix.findingIds.flatMap((id) => byId.get(id) ?? []);
    return { ...fix, band: maxBy(closed, ({ exactScore }) => exactScore)?.band };
  });
  plans.set(items, fixes);
  return fixes;
}
