import type { Database } from '@trisage/server/platform';

const TABLES = `
  SELECT c.oid::regclass::text AS name, string_agg(quote_ident(a.attname), ', ') AS columns
  FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r'
    AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
  GROUP BY c.oid`;

const SEQUENCES = `
  SELECT format('SELECT setval(%L, %s, %L)', sequencename, coalesce(last_value, start_value), last_value IS NOT NULL) AS statement
  FROM pg_sequences WHERE schemaname = 'public'`;

/** Notes every row and sequence, and returns the function that puts them back. */
export async function saveRows(database: Database): Promise<() => Promise<void>> {
  const tables = await database.query<{ name: string; columns: string }>(TABLES);
  const inserts = tables.map(
    ({ name, columns }) =>
      `SELECT format('INSERT INTO ${name} (${columns}) OVERRIDING SYSTEM VALUE SELECT ${columns} FROM unnest(%L::${name}[])', array_agg(t.*)) AS statement
       FROM ${name} t HAVING count(*) > 0`,
  );
  const saved = await database.query<{ statement: string }>([...inserts, SEQUENCES].join(' UNION ALL '));
  const statements = [
    // Switches off the foreign keys, and the triggers that keep logs append-only.
    'SET LOCAL session_replication_role = replica',
    ...tables.map(({ name }) => `DELETE FROM ${name}`),
    ...saved.map(({ statement }) => statement),
  ];
  return async () => void (await database.transaction((sql) => sql.query(statements.join(';'))));
}
