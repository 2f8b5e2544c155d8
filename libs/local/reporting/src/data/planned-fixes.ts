import { getOrCreate, groupBy } from '@trisage/collections';
import { planFixes, type PlannedFix, rankFixes } from '@trisage/finding-model';
import type { FindingSummary } from '@trisage/local/estate';
import type { Band } from '@trisage/tris-scoring';
import { paced } from './paced';

const ASSETS_PER_BATCH = 50;

type BandedFix = PlannedFix & { band: Band };

/** The roadmap asks for the same plan once for each phase. */
const plans = new WeakMap<readonly FindingSummary[], BandedFix[]>();

/** The items come highest first, and so do each fix's findings. A fix has the band of its first. */
export async function plannedFixes(items: readonly FindingSummary[]): Promise<BandedFix[]> {
  const known = plans.get(items);
  if (known) return known;
  const fixes = new Map<string, BandedFix>();
  const fixOfFinding = new Map<number, BandedFix>();
  // One asset's fixes do not depend on another's.
  for await (const assets of paced(
    [...groupBy(items, ({ assetId }) => assetId).values()],
    ASSETS_PER_BATCH,
  )) {
    for (const part of planFixes(assets.flat()).fixes) {
      const fix = getOrCreate(fixes, part.key, (): BandedFix => ({
        ...part,
        findingIds: [],
        risk: 0,
        band: 'MONITOR',
      }));
      fix.risk += part.risk;
      for (const id of part.findingIds) fixOfFinding.set(id, fix);
    }
  }
  for await (const batch of paced(items)) {
    for (const { id, band } of batch) {
      const fix = fixOfFinding.get(id);
      if (fix?.findingIds.push(id) === 1) fix.band = band;
    }
  }
  const ranked = rankFixes([...fixes.values()]);
  plans.set(items, ranked);
  return ranked;
}
