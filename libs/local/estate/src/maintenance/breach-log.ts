import { inBatches } from '@trisage/collections';
import type { Platform } from '@trisage/server/platform';

const LOCK = 'breach-log';
const FINDINGS_PER_STEP = 2_000;

/** Appends the breaches of the findings that were written since it last ran to `sla_breach`, each once. */
export async function logBreaches({ database, clock }: Pick<Platform, 'database' | 'clock'>): Promise<void> {
  const unlogged = `SELECT unlogged AS "changeIds" FROM ledger WHERE unlogged <> '{}'`;
  if ((await database.query(unlogged)).length === 0) return;
  await database.withLock(LOCK, async () => {
    const [{ changeIds = [] } = {}] = await database.query<{ changeIds: number[] }>(unlogged);
    const rows = await database.query<{ id: number }>(
      'SELECT id FROM finding WHERE born = ANY($1) AND breaches IS NOT NULL ORDER BY id',
      [changeIds],
    );
    for (const batch of inBatches(rows, FINDINGS_PER_STEP)) {
      await database.giveWay();
      await database.query(
        `INSERT INTO sla_breach (finding_id, due_at, recorded_at, rule)
         SELECT f.id, b."dueAt", $2, b.rule
         FROM finding f, json_to_recordset(f.breaches::json) AS b ("dueAt" timestamptz, rule text)
         WHERE f.id = ANY($1) AND NOT EXISTS (SELECT FROM sla_breach WHERE finding_id = f.id AND due_at = b."dueAt")
         ORDER BY b."dueAt", f.id ON CONFLICT DO NOTHING`,
        [batch.map(({ id }) => id), clock.now()],
      );
    }
    await database.query(
      'UPDATE ledger SET unlogged = ARRAY(SELECT unnest(unlogged) EXCEPT SELECT unnest($1::integer[]))',
      [changeIds],
    );
  });
}
