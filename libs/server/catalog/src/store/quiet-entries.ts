import { cveIdOfKey } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';
import { readMark, setMark } from '../sync/sync-marks';
import { readListed } from './exploited-lists';

const FIRST_LOAD = 'enisa.firstLoad';

/** As much of a change of score as tells why it came. */
interface ScoreChange {
  row: { key: number; band: string; isKev: boolean; trisVersion: string; isActByListAlone?: boolean };
  before: { band: string; trisVersion: string } | undefined;
}

/** Remembers what ENISA reported in the first issue that was loaded. That is history, and raises no event. */
export async function noteFirstLoad(transaction: Sql): Promise<void> {
  const listed = await readListed(transaction, 'enisa', null);
  await setMark(transaction, FIRST_LOAD, JSON.stringify([...listed.keys()]));
}

/** The moves into ACT that tell of no new threat: those by a new formula, or by a list's first load. */
export async function quietEntries(sql: Sql, changes: readonly ScoreChange[]): Promise<Set<ScoreChange>> {
  const entries = changes.filter(
    ({ row, before }) => row.band === 'ACT' && before?.band !== 'ACT' && !row.isKev,
  );
  if (entries.length === 0) return new Set();
  const firstLoad = new Set(JSON.parse((await readMark(sql, FIRST_LOAD)) ?? '[]') as string[]);
  return new Set(
    entries.filter((change) =>
      change.row.isActByListAlone ? firstLoad.has(cveIdOfKey(change.row.key)) : isByFormula(change),
    ),
  );
}

/** A sync applies a new formula before it loads anything, so such a change has no other cause. */
function isByFormula({ row, before }: ScoreChange): boolean {
  return before !== undefined && before.trisVersion !== row.trisVersion;
}
