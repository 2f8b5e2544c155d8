import { type Columns, rowsAsSelect, type Sql } from '@trisage/server/platform';
import { ASSET_COLUMNS, type LedgerTable, type LedgerTableName } from './ledger-table';
import { IS_OPEN } from './open-changes';
import { assertStillWriter, IS_STILL_WRITER, WITHOUT_FLUSH } from './turn';

/** Before the writes' own values come the writer and the change. */
const FIRST_PLACEHOLDER = 3;
const IF_WRITER = 'EXISTS (SELECT FROM own)';

/** Some writes as one statement, which the database can run while the next are worked out. */
export class WriteBatch {
  rows = 0;
  private readonly parts: string[] = [];
  private readonly values: unknown[] = [];

  insert<Row extends { id: number }>(table: LedgerTable<Row>, rows: readonly Row[]): void {
    const columns: Columns<Row> = { id: ['integer', ({ id }) => id], ...table.columns };
    const { select, values } = rowsAsSelect(columns, rows, FIRST_PLACEHOLDER + this.values.length);
    const names = Object.keys(columns).join(', ');
    this.add(
      table.name,
      rows.length,
      `INSERT INTO ${table.name}_row (born, ${names}) SELECT $2, * FROM (${select}) AS new WHERE ${IF_WRITER}`,
      values,
    );
  }

  /** Through the view, so that it ends the committed rows, also those that an open or abandoned change has marked. */
  end(table: LedgerTableName, ids: readonly number[]): void {
    const placeholder = FIRST_PLACEHOLDER + this.values.length;
    this.add(
      table,
      ids.length,
      `UPDATE ${table} SET ended = $2 WHERE id = ANY($${placeholder}) AND ${IF_WRITER}`,
      [ids],
    );
  }

  /** Returns the assets that it wrote. An edit marks them as stale for every other open change. */
  async run(sql: Sql, writer: string, changeId: number, isEdit: boolean): Promise<number[]> {
    const rows = await sql.query<{ assetIds: number[] }>(
      `WITH own AS MATERIALIZED (SELECT FROM ledger WHERE ${IS_STILL_WRITER} AND ${WITHOUT_FLUSH} FOR SHARE),
         ${this.parts.map((part, at) => `part${at} AS (${part}),`).join(' ')}
         written AS (SELECT ARRAY(
           SELECT DISTINCT id FROM (${this.parts.map((_, at) => `TABLE part${at}`).join(' UNION ALL ')}) AS parts WHERE id IS NOT NULL) AS ids),
         stale AS (
           UPDATE ledger_change SET stale_assets = stale_assets || (SELECT ids FROM written)
           WHERE ${isEdit} AND id <> $2 AND ${IS_OPEN} AND ${IF_WRITER})
       SELECT ids AS "assetIds" FROM written, own`,
      [writer, changeId, ...this.values],
    );
    assertStillWriter(rows);
    return rows[0]?.assetIds ?? [];
  }

  private add(table: LedgerTableName, rows: number, statement: string, values: readonly unknown[]): void {
    this.parts.push(`${statement} RETURNING ${ASSET_COLUMNS[table] ?? 'NULL::integer'} AS id`);
    this.values.push(...values);
    this.rows += rows;
  }
}
