import {
  type Finding,
  type Fixable,
  type FixView,
  fixViewOf,
  planFixes,
  worstOf,
} from '@trisage/finding-model';
import { type Page, pageOf } from '@trisage/server/http';
import type { EstateSource } from '../estate-source';
import { assetsById } from '../tables/assets.table';
import { findingConditions, type FindingFilter } from '../tables/finding-filter';
import type { FindingReader } from './finding-reader';
import { membersOfFixes } from './fix-members';

type ListedFix = FixView & { worstFindingId: number };

export class FixReader {
  constructor(
    private readonly source: EstateSource,
    private readonly findings: FindingReader,
  ) {}

  async page(
    query: Omit<FindingFilter, 'state' | 'informational'> & Page,
  ): Promise<{ total: number; withoutFix: number; fixes: ListedFix[] }> {
    const { where, values } = findingConditions(query);
    const { fixes, totalRisk, withoutFix } = planFixes(
      await this.source.query<Fixable>(
        `SELECT f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.fix_key AS "fixKey", f.fix_version AS "fixVersion"
         FROM finding f ${where}`,
        values,
      ),
    );
    return { total: fixes.length, withoutFix, fixes: await this.viewsOf(pageOf(fixes, query), totalRisk) };
  }

  /** Describes planned fixes. Their shares are of `totalRisk`. */
  async viewsOf(fixes: ReturnType<typeof planFixes>['fixes'], totalRisk: number): Promise<ListedFix[]> {
    const findings = await membersOfFixes(this.source, fixes);
    const assets = await assetsById(
      this.source,
      [...findings.values()].map(({ assetId }) => assetId),
    );
    const ownerOf = ({ handling, assetId }: Finding): string | null =>
      handling.assignedTo ?? assets.get(assetId)?.owner ?? null;
    const closedBy = fixes.map(({ findingIds }) => findingIds.flatMap((id) => findings.get(id) ?? []));
    const worstViews = await this.findings.viewsOf(closedBy.flatMap((closed) => worstOf(closed) ?? []));
    const headlines = new Map(worstViews.map(({ id, headline }) => [id, headline]));
    return fixes.flatMap((fix, at) => {
      const closed = closedBy[at] ?? [];
      const view = fixViewOf(fix, closed, totalRisk, ownerOf, ({ id }) => headlines.get(id) ?? null);
      const worst = worstOf(closed);
      return view && worst ? { ...view, worstFindingId: worst.id } : [];
    });
  }
}
