import { type Day, daysBetween } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';
import { type CatalogState, currentSnapshot, readState } from './store/catalog-state';

const STALE_AFTER_DAYS = 7;
const HOW_TO_SYNC = 'Run `trisage sync`, or `trisage sync --from PATH` with downloaded feeds.';

/** How far the intelligence can be trusted today. */
export interface Freshness {
  /** The day that scores are computed for. Null before the first sync. */
  asOf: Day | null;
  stale: boolean;
  empty: boolean;
  kevDate: Day | null;
  epssDate: Day | null;
  /** What is wrong and what to do about it; null when fresh. */
  warning: string | null;
}

/** CISA can go weeks without a release, so its confirming the old one counts too. */
export async function readKevConfirmedOn(sql: Sql): Promise<Day | null> {
  const [kev] = await sql.query<{ confirmedAt: string | null }>(
    `SELECT confirmed_at AS "confirmedAt" FROM feed_status WHERE feed = 'kev'`,
  );
  return kev?.confirmedAt?.slice(0, 10) ?? null;
}

export async function readFreshness(sql: Sql, today: Day): Promise<Freshness> {
  return freshnessOf(await readState(sql), await readKevConfirmedOn(sql), today);
}

/** Judged by the data's own dates: syncing old files today does not make them new. */
export function freshnessOf(state: CatalogState, kevConfirmedOn: Day | null, today: Day): Freshness {
  const kevDate = currentSnapshot(state, 'kev')?.day ?? null;
  const epssDate = currentSnapshot(state, 'epss')?.day ?? null;
  const isRecent = (day: Day | null | undefined): boolean =>
    !!day && daysBetween(day, today) <= STALE_AFTER_DAYS;
  const complaint = (name: string, day: Day | null): string =>
    day ? `${name} is from ${day}` : `there is no ${name}`;
  const complaints = [
    ...(isRecent(kevDate) || isRecent(kevConfirmedOn) ? [] : [complaint('KEV data', kevDate)]),
    ...(isRecent(epssDate) ? [] : [complaint('EPSS data', epssDate)]),
  ];

  const empty = state.snapshots.length === 0 && state.lastPosition === 0;
  const stale = complaints.length > 0;
  const problem = empty
    ? "The catalog is empty, so findings are ranked by the scanner's ratings alone."
    : `The intelligence is stale: ${complaints.join(' and ')}. CVEs that it does not know are ranked by the scanner's ratings.`;
  return {
    asOf: state.day,
    stale,
    empty,
    kevDate,
    epssDate,
    warning: stale ? `${problem} ${HOW_TO_SYNC}` : null,
  };
}
