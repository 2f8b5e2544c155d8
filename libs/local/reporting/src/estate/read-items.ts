import { inBatches } from '@trisage/collections';
import type { Sql } from '@trisage/server/platform';
import type { Item } from './estate';

const READ_BATCH = 2_000;

type Row = Omit<Item, 'periods' | 'breaches'> & { periods: string; breaches: string | null };

/** In the order of the ids. It reads columns only, since parsing every finding's body would take most of the time. */
export async function* readItems(sql: Sql, ids: readonly number[]): AsyncGenerator<Item[]> {
  for (const batch of inBatches(ids, READ_BATCH)) {
    const rows = await sql.query<Row>(
      `SELECT f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.band, f.state, f.severity, f.due_at AS "dueAt",
         f.cve_ids AS "cveIds", f.kev_cve_ids <> '{}' AS "isKev", f.fix_key AS "fixKey", f.fix_version AS "fixVersion",
         f.assigned_to AS owner, f.periods, f.breaches, f.clock_start AS "clockStart", f.decided_at AS "decidedAt"
       FROM finding f WHERE f.id = ANY($1)`,
      [batch],
    );
    const byId = new Map(rows.map((row) => [row.id, row]));
    yield batch
      .flatMap((id) => byId.get(id) ?? [])
      .map((row) => ({
        ...row,
        periods: JSON.parse(row.periods) as Item['periods'],
        breaches: JSON.parse(row.breaches ?? '[]') as Item['breaches'],
      }));
  }
}
