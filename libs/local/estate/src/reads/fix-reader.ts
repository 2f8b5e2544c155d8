import {
  type Asset,
  type Finding,
  type Fixable,
  type FixView,
  planFixes,
  type PlannedFix,
} from '@trisage/finding-model';
import { type Page, pageOf } from '@trisage/server/http';
import type { Sql } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import { withAssets } from '../tables/assets.table';
import { findingConditions, type FindingFilter } from '../tables/finding-filter';
import type { FindingReader } from './finding-reader';
import { type DescribedFix, describeFixes, membersOfFixes } from './fix-members';
import type { FixPlans, PlanPage } from './summaries/fix-plans';

type ListedFix = FixView & { worstFindingId: number };
type FixFilter = Omit<FindingFilter, 'state' | 'informational'>;

interface DescribedPage extends Pick<PlanPage, 'total' | 'withoutFix'> {
  described: DescribedFix[];
  worst: { previous: Finding; asset: Asset }[];
}

export class FixReader {
  constructor(
    private readonly source: EstateSource,
    private readonly plans: FixPlans,
    private readonly findings: FindingReader,
  ) {}

  async page(query: FixFilter & Page): Promise<{ total: number; withoutFix: number; fixes: ListedFix[] }> {
    const { asset, owner, team, tag, limit, offset, ...ofFindings } = query;
    // Leaving some of an asset's findings out can change its fixes, so such a plan is made afresh.
    const { total, withoutFix, described, worst } = Object.values(ofFindings).every(
      (one) => one === undefined,
    )
      ? await this.plans.read(this.source, query, describePage)
      : await this.source.snapshot(async (sql) => {
          const { fixes, ...sums } = planFixes(await selectFixables(sql, query));
          const shown = await membersOfFixes(sql, pageOf(fixes, query));
          return describePage({ ...sums, total: fixes.length, fixes: shown }, sql);
        });
    return { total, withoutFix, fixes: await this.withReasons(described, worst) };
  }

  /** Describes planned fixes. Their shares are of `totalRisk`. */
  async viewsOf(fixes: readonly PlannedFix[], totalRisk: number): Promise<ListedFix[]> {
    const described = await describeFixes(this.source, await membersOfFixes(this.source, fixes), totalRisk);
    return this.withReasons(described, await withAssets(this.source, worstOfEach(described)));
  }

  private async withReasons(
    fixes: readonly DescribedFix[],
    worst: DescribedPage['worst'],
  ): Promise<ListedFix[]> {
    const headlines = new Map(
      (await this.findings.viewsOfPairs(worst)).map(({ id, headline }) => [id, headline]),
    );
    return fixes.map(({ view, worst: { id } }) => ({
      ...view,
      why: headlines.get(id) ?? null,
      worstFindingId: id,
    }));
  }
}

export function selectFixables(sql: Sql, filter: FixFilter): Promise<Fixable[]> {
  const { where, values } = findingConditions(filter);
  return sql.query(
    `SELECT f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.fix_key AS "fixKey", f.fix_version AS "fixVersion"
     FROM finding f ${where} ORDER BY f.asset_id, f.id`,
    values,
  );
}

async function describePage({ fixes, totalRisk, ...counts }: PlanPage, sql: Sql): Promise<DescribedPage> {
  const described = await describeFixes(sql, fixes, totalRisk);
  return { ...counts, described, worst: await withAssets(sql, worstOfEach(described)) };
}

function worstOfEach(fixes: readonly DescribedFix[]): Finding[] {
  return fixes.map(({ worst }) => worst);
}
