import { compareText, distinct, groupBy, maxBy } from '@trisage/collections';
import type { Advisory } from '@trisage/feeds';
import { type Columns, rowsAsSelect, type Sql } from '@trisage/server/platform';
import { raiseRevision } from './catalog-state';

/** One of an advisory's names, as it is stored. */
export interface AdvisoryName {
  name: string;
  advisory: string;
  modifiedAt: string;
  cveIds: string[];
}

const COLUMNS: Columns<AdvisoryName> = {
  name: ['text', ({ name }) => name],
  advisory: ['text', ({ advisory }) => advisory],
  modified_at: ['text', ({ modifiedAt }) => modifiedAt],
  cve_ids: ['text[]', ({ cveIds }) => cveIds],
};

/** Files each advisory under its id and its aliases. An older version never replaces a newer one. */
export async function saveAdvisories(
  transaction: Sql,
  advisories: readonly Omit<Advisory, 'record'>[],
): Promise<void> {
  const latest = [...groupBy(advisories, ({ id }) => id).values()].flatMap(
    (versions) => maxBy(versions, ({ modifiedAt }) => modifiedAt ?? '') ?? [],
  );
  const rows = latest.flatMap((advisory) =>
    distinct([advisory.id, ...advisory.aliases].map((name) => name.toUpperCase())).map((name) => ({
      name,
      advisory: advisory.id,
      modifiedAt: advisory.modifiedAt ?? '',
      cveIds: advisory.withdrawn ? [] : advisory.cveIds,
    })),
  );
  await saveAdvisoryNames(transaction, rows);
}

export async function saveAdvisoryNames(transaction: Sql, rows: readonly AdvisoryName[]): Promise<void> {
  const { select, values } = rowsAsSelect(COLUMNS, rows);
  const written = await transaction.query(
    `INSERT INTO advisory_name AS held (name, advisory, modified_at, cve_ids) ${select}
     ON CONFLICT (name, advisory) DO UPDATE SET modified_at = excluded.modified_at, cve_ids = excluded.cve_ids
     WHERE excluded.modified_at >= held.modified_at AND (excluded.modified_at, excluded.cve_ids) <> (held.modified_at, held.cve_ids)
     RETURNING 1`,
    values,
  );
  if (written.length > 0) await raiseRevision(transaction);
}

/** By upper-case name. An advisory's own record counts before those that list it as an alias. */
export async function readCvesOfAdvisories(
  sql: Sql,
  names: readonly string[],
): Promise<Map<string, string[]>> {
  const rows = await sql.query<{ name: string; isOwn: boolean; cveIds: string[] }>(
    'SELECT name, name = upper(advisory) AS "isOwn", cve_ids AS "cveIds" FROM advisory_name WHERE name = ANY($1)',
    [names.map((name) => name.toUpperCase())],
  );
  return cvesByName(rows);
}

/** The rows must be all that their names have. */
export function cvesByName(
  rows: { name: string; isOwn: boolean; cveIds: string[] }[],
): Map<string, string[]> {
  return new Map(
    [...groupBy(rows, ({ name }) => name)].map(([name, all]) => {
      const own = all.filter(({ isOwn }) => isOwn);
      return [name, distinct((own.length > 0 ? own : all).flatMap(({ cveIds }) => cveIds)).sort(compareText)];
    }),
  );
}

export function readAdvisoryNamesAfter(
  sql: Sql,
  last: AdvisoryName | undefined,
  limit: number,
): Promise<AdvisoryName[]> {
  return sql.query(
    `SELECT name, advisory, modified_at AS "modifiedAt", cve_ids AS "cveIds" FROM advisory_name
     WHERE (name, advisory) > ($1, $2) ORDER BY name, advisory LIMIT $3`,
    [last?.name ?? '', last?.advisory ?? '', limit],
  );
}
