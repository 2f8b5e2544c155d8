import { getOrCreate, groupBy } from '@trisage/collections';
import { type FixPlan, planFixes, type PlannedFix, rankFixes, riskOf } from '@trisage/finding-model';
import { type Page, pageOf } from '@trisage/server/http';
import type { Sql } from '@trisage/server/platform';
import type { EstateSource } from '../../estate-source';
import { findingConditions, type Ownership } from '../../tables/finding-filter';
import { FixMembers, type Holder, type MemberRow, selectMembers } from '../fix-members';
import { type NumberedAmounts, Numbering } from './numbering';
import { SummaryCache, type SummaryFilter } from './summary-cache';

type Target = Pick<PlannedFix, 'key' | 'version'>;

/** The arrays have one place for each open finding that has a fix. The numbers are their fixes, and the amounts their risks. */
interface AssetPlan extends Omit<FixPlan, 'fixes'>, NumberedAmounts {
  assetId: number;
  ids: Int32Array;
  kinds: Float64Array;
  dueTimes: Float64Array;
  holders: Holder[];
}

export interface PlanPage extends Omit<FixPlan, 'fixes'> {
  total: number;
  fixes: FixMembers[];
}

/** Each asset's plan. One asset's fixes do not depend on another's, so the estate's plan is their sum. */
export class FixPlans {
  private readonly targets = new Numbering<Target>();
  private readonly cache = new SummaryCache((sql, filter) => this.summarise(sql, filter));

  /** The page and `sql` show the same moment. */
  read<Result>(
    source: EstateSource,
    query: Ownership & Page,
    work: (page: PlanPage, sql: Sql) => Promise<Result>,
  ): Promise<Result> {
    return this.cache.readOwned(source, query, (plans, sql) => work(this.pageOf(plans, query), sql));
  }

  private pageOf(plans: readonly AssetPlan[], page: Page): PlanPage {
    const risks = this.targets.sumsOf(plans);
    // No finding's risk is zero.
    const ranked = rankFixes(
      this.targets.items
        .map(({ key, version }, number) => ({ key, version, number, risk: risks[number] ?? 0 }))
        .filter(({ risk }) => risk > 0),
    );
    const shown = new Array<FixMembers | null>(risks.length).fill(null);
    const fixes = pageOf(ranked, page).map((fix) => (shown[fix.number] = new FixMembers(fix)));
    for (const plan of plans) addMembers(plan, shown);
    return {
      total: ranked.length,
      fixes,
      totalRisk: plans.reduce((sum, { totalRisk }) => sum + totalRisk, 0),
      withoutFix: plans.reduce((sum, { withoutFix }) => sum + withoutFix, 0),
    };
  }

  private async summarise(sql: Sql, filter: SummaryFilter): Promise<AssetPlan[]> {
    const rows = await selectMembers(sql, findingConditions(filter));
    return [...groupBy(rows, ({ assetId }) => assetId)].map(([assetId, own]) => this.planOf(assetId, own));
  }

  private planOf(assetId: number, rows: readonly MemberRow[]): AssetPlan {
    const { fixes, totalRisk, withoutFix } = planFixes(rows);
    const numbers = new Map<number, number>();
    for (const { key, version, findingIds } of fixes) {
      const number = this.targets.numberOf(key, () => ({ key, version }));
      for (const id of findingIds) numbers.set(id, number);
    }
    const members = rows.filter(({ id }) => numbers.has(id));
    const holders = new Map<string, Holder>();
    return {
      assetId,
      totalRisk,
      withoutFix,
      ids: new Int32Array(members.map(({ id }) => id)),
      numbers: new Int32Array(members.map(({ id }) => numbers.get(id) ?? 0)),
      amounts: new Float64Array(members.map(({ exactScore }) => riskOf(exactScore))),
      kinds: new Float64Array(members.map(({ kind }) => kind)),
      dueTimes: new Float64Array(members.map(({ dueTime }) => dueTime)),
      holders: members.map(({ assetName, owner }) =>
        getOrCreate(holders, `${assetName}\0${owner ?? '\0'}`, () => ({ assetName, owner })),
      ),
    };
  }
}

function addMembers(plan: AssetPlan, byNumber: readonly (FixMembers | null)[]): void {
  const { ids, numbers: fixes, kinds, amounts: risks, dueTimes, holders } = plan;
  for (let at = 0; at < ids.length; at++) {
    const members = byNumber[fixes[at] ?? 0];
    members?.add(ids[at] ?? 0, kinds[at] ?? 0, risks[at] ?? 0, dueTimes[at] ?? 0, holders[at] as Holder);
  }
}
