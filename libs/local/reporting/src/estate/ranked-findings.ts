import { inBatches } from '@trisage/collections';
import type { Finding } from '@trisage/finding-model';
import {
  findingConditions,
  type FindingFilter,
  HIGHEST_FIRST,
  selectFindings,
} from '@trisage/local/findings';
import type { Sql } from '@trisage/server/platform';

const READ_BATCH = 500;

/** In the order of `/api/findings`. Taken at one moment, so that an import meanwhile repeats or skips no row. */
export async function rankedIds(sql: Sql, filter: FindingFilter): Promise<number[]> {
  const { where, values } = findingConditions(filter);
  const rows = await sql.query<{ id: number }>(
    `SELECT f.id FROM finding f ${where} ORDER BY ${HIGHEST_FIRST}`,
    values,
  );
  return rows.map(({ id }) => id);
}

export async function* findingsInOrder(sql: Sql, ids: readonly number[]): AsyncGenerator<Finding[]> {
  for (const batch of inBatches(ids, READ_BATCH)) {
    const found = new Map(
      (await selectFindings(sql, 'WHERE f.id = ANY($1)', [batch])).map((one) => [one.id, one]),
    );
    yield batch.flatMap((id) => found.get(id) ?? []);
  }
}
