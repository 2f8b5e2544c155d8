import type { Columns } from '@trisage/server/platform';

/** Each is a view of the committed rows, over a table `<name>_row` that also holds the staged ones. */
export const LEDGER_TABLES = ['scan_import', 'asset', 'asset_event', 'observation', 'finding'] as const;
export type LedgerTableName = (typeof LEDGER_TABLES)[number];

export interface LedgerTable<Row extends { id: number }> {
  name: LedgerTableName;
  columns: Columns<Row>;
}
