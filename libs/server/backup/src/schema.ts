import { type Migration, type Sql } from '@trisage/server/platform';

export interface Column {
  name: string;
  type: string;
  isIdentity: boolean;
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** In the order of their making, so that each comes after those it refers to. The database may hold others' too. */
export function namesMadeBy(migrations: readonly Migration[], kind: 'TABLE' | 'VIEW' | 'FUNCTION'): string[] {
  const making = new RegExp(`CREATE (?:UNLOGGED |OR REPLACE )?${kind} (\\w+)`, 'g');
  return [
    ...new Set(migrations.flatMap(({ sql }) => [...sql.matchAll(making)].map(([, name = '']) => name))),
  ];
}

/** Leaves out the tables that a later migration dropped, and the columns that the database works out itself. */
export async function readTables(sql: Sql, migrations: readonly Migration[]): Promise<Map<string, Column[]>> {
  const tables = new Map<string, Column[]>();
  for (const table of namesMadeBy(migrations, 'TABLE')) {
    const columns = await sql.query<Column>(
      `SELECT attname AS name, format_type(atttypid, atttypmod) AS type, attidentity <> '' AS "isIdentity" FROM pg_attribute
       WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum`,
      [table],
    );
    if (columns.length > 0) tables.set(table, columns);
  }
  return tables;
}

export async function holdsUsersWork(sql: Sql, userTables: readonly string[]): Promise<boolean> {
  const rows = await sql.query(
    userTables.map((table) => `(SELECT FROM ${table} LIMIT 1)`).join(' UNION ALL '),
  );
  return rows.length > 0;
}
