import {
  assess,
  type Assessment,
  cvesWantingFix,
  type Intel,
  type Rated,
  withAdvisoryCves,
  withBand,
} from '@trisage/finding-model';
import { type AssetContext, type Band, TRIS_VERSION } from '@trisage/tris-scoring';
import { needsSsvc } from '../intel-source';
import { findingsById, SCORING_COLUMNS } from '../tables/findings.table';
import type { Edit } from '../writes/edit';

const PAGE_SIZE = 1_000;

interface ScoringRow extends Omit<Rated, 'detection'>, Assessment {
  id: number;
  rule: string;
  aliases: string[];
  context: string;
  detection: string | null;
  overrideBand: Band | null;
  trisVersion: string | null;
  /** No version was known to fix it, or none was asked for. */
  lacksVersion: boolean;
}

/** Re-scores those of a page of findings that are behind the catalog. Returns the id to go on from, or null at the end. */
export async function rescorePage(edit: Edit, after: number): Promise<number | null> {
  const stored = await edit.sql.query<ScoringRow>(
    `SELECT ${SCORING_COLUMNS}, f.rule, f.aliases, f.detection, f.override_band AS "overrideBand",
           f.tris_version AS "trisVersion", (SELECT context FROM asset WHERE id = f.asset_id),
           f.state = 'open' AND (f.fix_version IS NULL OR f.fix_version LIKE 'latest%')
             AND coalesce(f.fix_key, '') !~ '^(distribution|system packages|setting) ' AS "lacksVersion"
         FROM finding f WHERE f.id > $1 ORDER BY f.id LIMIT ${PAGE_SIZE}`,
    [after],
  );
  const rows = await withAdvisoryCves(stored, edit.advisories);
  const { intel } = await edit.circumstancesOf(rows.map((details) => ({ details })));
  // SSVC's values can move a deadline and leave the score as it was.
  const behind = rows.filter(
    (row) =>
      row.trisVersion !== TRIS_VERSION ||
      (needsSsvc(edit.policies) && row.cveIds.length > 0) ||
      !isSame(row, assessmentOf(row, intel)),
  );
  const behindIds = new Set(behind.map(({ id }) => id));
  // The catalog may have learnt a fixed version that leaves the score as it was.
  const toRead = rows.filter((row) => behindIds.has(row.id) || (row.lacksVersion && row.cveIds.length > 0));
  for await (const findings of findingsById(
    edit.sql,
    toRead.map(({ id }) => id),
  )) {
    const due = findings.filter(({ id, details }) => behindIds.has(id) || cvesWantingFix(details).length > 0);
    if (due.length > 0) await edit.reevaluate(due);
  }
  return rows.length < PAGE_SIZE ? null : (rows.at(-1)?.id ?? null);
}

function assessmentOf(row: ScoringRow, intel: Intel): Assessment {
  const detection = JSON.parse(row.detection ?? '{}') as Rated['detection'];
  return withBand(
    assess({ ...row, detection }, JSON.parse(row.context) as AssetContext, intel),
    row.overrideBand,
  );
}

function isSame(a: Assessment, b: Assessment): boolean {
  return (
    a.exactScore === b.exactScore && a.worstCve === b.worstCve && a.kevCveIds.join() === b.kevCveIds.join()
  );
}
