import type { Columns, Sql } from '@trisage/server/platform';

/** Each is a view of the committed rows, over a table `<name>_row` that also holds the staged ones. */
export const LEDGER_TABLES = [
  'scan_import',
  'asset',
  'asset_event',
  'observation',
  'finding',
  'finding_change',
  'owner_rule',
  'rule_exception',
  'sla_policy',
] as const;
export type LedgerTableName = (typeof LEDGER_TABLES)[number];

/** The column that names a row's asset, in the tables whose writes count as a change to that asset. */
export const ASSET_COLUMNS: Partial<Record<LedgerTableName, string>> = { asset: 'id', finding: 'asset_id' };

export interface LedgerTable<Row extends { id: number }> {
  name: LedgerTableName;
  columns: Columns<Row>;
}

/** For a table whose `body` holds the whole row. `clause` follows the table's name. */
export async function selectBodies<Row extends { id: number }>(
  sql: Sql,
  { name }: LedgerTable<Row>,
  clause: string,
  values: readonly unknown[] = [],
): Promise<Row[]> {
  const rows = await sql.query<{ body: string }>(`SELECT body FROM ${name} ${clause}`, values);
  return rows.map(({ body }) => JSON.parse(body) as Row);
}
