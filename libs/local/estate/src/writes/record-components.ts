import { Matcher } from '@trisage/advisory-matching';
import { inBatches } from '@trisage/collections';
import {
  type AssetScan,
  type MatchOptions,
  type NewList,
  type PreparedReport,
  ReportMatcher,
  wantedEcosystems,
} from '@trisage/finding-model';
import { addListedAssets, saveLists } from '../tables/components.table';
import type { StoredImport } from '../tables/imports.table';
import type { Edit } from './edit';

const ASSETS_PER_STEP = 100;

/** Stores the components that a report lists, and adds their matches to the report and its scans. */
export async function recordComponents(
  edit: Edit,
  { report, scans }: { report: PreparedReport; scans: readonly AssetScan[] },
  options: MatchOptions & { dryRun?: boolean },
  shareTurn: () => Promise<unknown>,
): Promise<{
  report: PreparedReport;
  scans: AssetScan[];
  counts: Pick<StoredImport, 'components' | 'notChecked'>;
}> {
  const advisories = edit.packageAdvisories;
  const matcher = new ReportMatcher(report, new Matcher(advisories), options);
  const wantedFor = wantedEcosystems(report.flaws.values());
  const wanted = new Set<string>();
  const matched: AssetScan[] = [];
  for (const some of inBatches(scans, ASSETS_PER_STEP)) {
    const lists: NewList[] = [];
    for (const scan of some) {
      const added = await matcher.add(scan);
      matched.push(added.placed);
      for (const list of added.lists) lists.push(list);
    }
    for (const ecosystem of wantedFor(lists)) wanted.add(ecosystem);
    await saveLists(edit.sql, edit.change, lists);
    await shareTurn();
  }
  const listedIds = scans.flatMap(({ asset, listing = [] }) => (listing.length > 0 ? asset.id : []));
  if (listedIds.length > 0) edit.change.withCommit((sql) => addListedAssets(sql, listedIds));
  if (!options.dryRun) await advisories.want([...wanted]);
  const { components, notChecked } = matcher.counts;
  return {
    report: matcher.withMatches(),
    scans: matched,
    counts: components > 0 ? { components, notChecked } : {},
  };
}
