import { Conditions, queryOne, type Sql } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { findingConditions, type FindingFilter, listsInformational } from '../tables/finding-filter';
import type { Tallies, Tally } from './tallies';

const UNTALLIED = [
  'asset',
  'assetIds',
  'owner',
  'team',
  'assignee',
  'unowned',
  'severity',
  'scanner',
  'fixable',
  'tag',
  'cve',
  'q',
  'kev',
  'decided',
  'names',
  'events',
] as const;

export function isTallied(filter: FindingFilter): boolean {
  const { state = 'open', dueBefore } = filter;
  if (listsInformational(filter) || (dueBefore !== undefined && state !== 'open')) return false;
  return UNTALLIED.every((name) => filter[name] === undefined);
}

/** From the tallies where the filter allows, so that the usual pages cost the same at any size. A team brings its `own`. */
export async function countFindings(sql: Sql, filter: FindingFilter, own?: Tallies): Promise<number> {
  const { state = 'open', band, dueBefore } = filter;
  if (!isTallied(filter)) {
    const { where, values } = findingConditions(filter);
    return (
      await queryOne<{ total: number }>(sql, `SELECT count(*) AS total FROM finding f ${where}`, values)
    ).total;
  }
  const measure = dueBefore === undefined ? 'state' : 'overdue';
  const subjects: string[] | undefined = measure === 'state' && state !== 'all' ? [state].flat() : undefined;
  const isCounted = (tally: Tally): boolean =>
    tally.band === (band ?? tally.band) && (subjects?.includes(tally.subject) ?? true);
  const tallied = own?.sum(measure, isCounted) ?? (await sumOfTallies(sql, measure, subjects, band));
  return dueBefore === undefined ? tallied : tallied + (await dueBetween(sql, dueBefore, band));
}

async function sumOfTallies(
  sql: Sql,
  measure: string,
  subjects: string[] | undefined,
  band: Band | undefined,
): Promise<number> {
  const { where, values } = new Conditions()
    .given(measure, (value) => `measure = ${value}`)
    .given(subjects, (value) => `subject = ANY(${value})`)
    .given(band, (value) => `band = ${value}`);
  const query = `SELECT coalesce(sum(amount), 0)::bigint AS total FROM finding_tally ${where}`;
  return (await queryOne<{ total: number }>(sql, query, values)).total;
}

/** Corrects the overdue findings' tally by those that are due between now and the time. */
async function dueBetween(sql: Sql, before: string, band: Band | undefined): Promise<number> {
  const counted = `SELECT count(*) FROM finding WHERE NOT informational AND band = coalesce($2, band)`;
  const { total } = await queryOne<{ total: number }>(
    sql,
    `SELECT (${counted} AND state = 'open' AND NOT overdue AND due_at < $1) - (${counted} AND overdue AND due_at >= $1) AS total`,
    [before, band ?? null],
  );
  return total;
}
