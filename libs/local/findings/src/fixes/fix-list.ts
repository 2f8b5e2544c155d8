import { Injectable } from '@nestjs/common';
import {
  type Finding,
  type Fixable,
  type FixView,
  fixViewOf,
  planFixes,
  worstOf,
} from '@trisage/finding-model';
import { type Page, pageOf } from '@trisage/server/http';
import { Database } from '@trisage/server/platform';
import { Rescorer } from '../editing/rescorer';
import { findingConditions, type FindingFilter } from '../findings/finding-filter';
import { FindingViews } from '../findings/finding-views';
import { assetsById } from '../store/assets.table';
import { membersOfFixes } from './fix-members';

@Injectable()
export class FixList {
  constructor(
    private readonly database: Database,
    private readonly rescorer: Rescorer,
    private readonly views: FindingViews,
  ) {}

  async page(
    query: Omit<FindingFilter, 'state' | 'informational'> & Page,
  ): Promise<{ total: number; withoutFix: number; fixes: (FixView & { worstFindingId: number })[] }> {
    const { database } = this;
    await this.rescorer.catchUpBriefly();
    const { where, values } = findingConditions(query);
    const { fixes, totalRisk, withoutFix } = planFixes(
      await database.query<Fixable>(
        `SELECT f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.fix_key AS "fixKey", f.fix_version AS "fixVersion"
         FROM finding f ${where}`,
        values,
      ),
    );

    const shown = pageOf(fixes, query);
    const findings = await membersOfFixes(database, shown);
    const assets = await assetsById(
      database,
      [...findings.values()].map(({ assetId }) => assetId),
    );
    const ownerOf = ({ handling, assetId }: Finding): string | null =>
      handling.assignedTo ?? assets.get(assetId)?.owner ?? null;
    const closedBy = shown.map(({ findingIds }) => findingIds.flatMap((id) => findings.get(id) ?? []));
    const whyOf = await this.views.headlinesOf(closedBy.flatMap((closed) => worstOf(closed) ?? []));
    return {
      total: fixes.length,
      withoutFix,
      fixes: shown.flatMap((fix, at) => {
        const closed = closedBy[at] ?? [];
        const view = fixViewOf(fix, closed, totalRisk, ownerOf, whyOf);
        const worst = worstOf(closed);
        return view && worst ? { ...view, worstFindingId: worst.id } : [];
      }),
    };
  }
}
