/** Runs SQL: the database itself, or one transaction. */
export interface Sql {
  query<Row = never>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

/** For a statement that always gives a row. */
export async function queryOne<Row>(sql: Sql, text: string, values?: readonly unknown[]): Promise<Row> {
  const [row] = await sql.query<Row>(text, values);
  if (row === undefined) throw new Error(`Expected a row from: ${text}`);
  return row;
}
