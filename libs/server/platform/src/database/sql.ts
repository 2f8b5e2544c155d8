import type { Repository } from 'typeorm';

/** Runs SQL: the database itself, or one transaction. */
export interface Sql {
  query<Row = never>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

/** SQL for set-based work, and repositories for plain tables, on the same database or transaction. */
export interface Queryable extends Sql {
  repository<Entity extends object>(entity: new () => Entity): Repository<Entity>;
}

/** For a statement that always gives a row. */
export async function queryOne<Row>(sql: Sql, text: string, values?: readonly unknown[]): Promise<Row> {
  const [row] = await sql.query<Row>(text, values);
  if (row === undefined) throw new Error(`Expected a row from: ${text}`);
  return row;
}

/** What is needed to read the database. */
export interface Reader extends Sql {
  /** Several reads that must all see the same moment. */
  snapshot<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
}
