import { Injectable } from '@nestjs/common';
import { type Finding, fixViewOf, riskOf, worstOf } from '@trisage/finding-model';
import { AssetList, FindingViews, Rescorer } from '@trisage/local/findings';
import { Clock, Database, invalid } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { daysAfter, type Estate, type Item, type Period, type Plan } from './estate';
import { plannedFixes } from './planned-fixes';
import { findingsInOrder, rankedIds } from './ranked-findings';
import { readItems } from './read-items';

export interface Scope extends Partial<Period> {
  owner?: string;
  tag?: string;
  band?: Band;
}

type OwnerOf = (finding: Finding) => string | null;

@Injectable()
export class EstateReader {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly rescorer: Rescorer,
    private readonly assets: AssetList,
    private readonly views: FindingViews,
  ) {}

  /** `usualDays` is the period's length where the scope gives no start. */
  async read(scope: Scope, usualDays: number): Promise<Estate> {
    const { owner, tag, band } = scope;
    const now = this.clock.now().toISOString();
    const period = periodOf(scope, now, usualDays);
    await this.rescorer.catchUpBriefly();
    const { assets } = await this.assets.page({ tag, state: 'all', limit: Number.MAX_SAFE_INTEGER });
    const owners = new Map(assets.map((asset) => [asset.id, asset.owner]));
    const ownerOf: OwnerOf = ({ handling, assetId }) => handling.assignedTo ?? owners.get(assetId) ?? null;

    const items: Item[] = [];
    const ids = await rankedIds(this.database, { owner, tag, band, state: 'all', informational: false });
    for await (const batch of readItems(this.database, ids)) {
      for (const item of batch) item.owner ??= owners.get(item.assetId) ?? null;
      items.push(...batch.filter((item) => wasPresent(item, scope)));
    }

    const open = items.filter(({ state }) => state === 'open');
    const withFindings = new Set(items.map(({ assetId }) => assetId));
    const isOwned = (name: string | null): boolean => !owner || name?.toLowerCase() === owner.toLowerCase();
    const totalRisk = open.reduce((sum, { exactScore }) => sum + riskOf(exactScore), 0);
    return {
      now,
      period,
      items,
      open,
      assets: assets.filter(
        (asset) => !asset.retired && (isOwned(asset.owner) || withFindings.has(asset.id)),
      ),
      views: async (some) => this.views.of(await this.findings(some.map(({ id }) => id))),
      plan: (some, most, only) => this.plan(some, { most, only, totalRisk, ownerOf }),
    };
  }

  private async plan(
    items: readonly Item[],
    { most, only, totalRisk, ownerOf }: { most: number; only?: Band; totalRisk: number; ownerOf: OwnerOf },
  ): Promise<Plan> {
    const planned = plannedFixes(items).filter(({ band }) => !only || band === only);
    const fixes = [];
    for (const fix of planned.slice(0, most)) {
      const closed = await this.findings(fix.findingIds);
      const worst = worstOf(closed);
      const whyOf = await this.views.headlinesOf(worst ? [worst] : []);
      fixes.push(fixViewOf(fix, closed, totalRisk, ownerOf, whyOf) ?? []);
    }
    return { total: planned.length, fixes: fixes.flat() };
  }

  private async findings(ids: readonly number[]): Promise<Finding[]> {
    const all: Finding[] = [];
    for await (const batch of findingsInOrder(this.database, ids)) all.push(...batch);
    return all;
  }
}

function periodOf({ from, to }: Scope, now: string, usualDays: number): Period {
  const end = to !== undefined && to < now ? to : now;
  if (from !== undefined && from > end)
    throw invalid(
      'filters.from',
      `filters.from must not be ${end === now ? 'in the future' : 'later than filters.to'}.`,
    );
  return { from: from ?? daysAfter(end, -usualDays), to: end };
}

function wasPresent({ periods }: Item, { from, to }: Scope): boolean {
  return periods.some(
    (period) =>
      (to === undefined || period.from <= to) &&
      (from === undefined || period.to === null || period.to >= from),
  );
}
