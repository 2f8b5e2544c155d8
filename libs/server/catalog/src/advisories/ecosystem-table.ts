import type { Sql } from '@trisage/server/platform';

export interface Ecosystem {
  name: string;
  /** Syncs fetch it. */
  isWanted: boolean;
  /** Empty until an export of it has been loaded. */
  releases: string[];
  /** Null until it has been fetched from its publisher. */
  modifiedAt: string | null;
}

export function readEcosystems(sql: Sql): Promise<Ecosystem[]> {
  return sql.query(
    'SELECT name, is_wanted AS "isWanted", releases, modified_at AS "modifiedAt" FROM advisory_ecosystem ORDER BY name',
  );
}

export async function wantEcosystems(sql: Sql, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  await sql.query(
    `INSERT INTO advisory_ecosystem AS held (name, is_wanted) SELECT DISTINCT unnest($1::text[]), true ORDER BY 1
     ON CONFLICT (name) DO UPDATE SET is_wanted = true WHERE NOT held.is_wanted`,
    [names],
  );
}

/** Whether an ecosystem is wanted that no sync has tried yet. */
export async function hasNewEcosystem(sql: Sql): Promise<boolean> {
  return (await sql.query('SELECT FROM advisory_ecosystem WHERE is_wanted AND NOT was_asked_for')).length > 0;
}

export async function markAskedFor(sql: Sql): Promise<void> {
  await sql.query('UPDATE advisory_ecosystem SET was_asked_for = true WHERE is_wanted');
}

export async function markLoaded(
  sql: Sql,
  { name, releases, modifiedAt }: Omit<Ecosystem, 'isWanted'>,
): Promise<void> {
  await sql.query(
    `INSERT INTO advisory_ecosystem AS held (name, releases, modified_at) VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE
     SET releases = ARRAY(SELECT DISTINCT unnest(held.releases || $2) ORDER BY 1), modified_at = greatest(held.modified_at, $3)`,
    [name, releases, modifiedAt],
  );
}
