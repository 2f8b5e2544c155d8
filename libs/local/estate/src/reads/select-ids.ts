import { queryOne, type Sql } from '@trisage/server/platform';

/** Fetched as one JSON value, which is read much faster than as many rows. */
export async function selectIds(sql: Sql, select: string, values: readonly unknown[]): Promise<number[]> {
  return (await queryOne<{ ids: number[] }>(sql, `SELECT to_json(ARRAY(${select})) AS ids`, values)).ids;
}
