import { hash } from 'node:crypto';
import type { Advisory, AffectedPackage } from '@trisage/advisory-matching';
import { distinct, groupBy, maxBy } from '@trisage/collections';
import { parseCveId } from '@trisage/cve-model';
import { type Columns, insertRows, type Sql } from '@trisage/server/platform';
import { readMark, setMark } from '../sync/sync-marks';

const POSITION = 'advisories.position';

/** One revision of an advisory, as it is stored and bundled. */
export interface StoredAdvisory {
  advisory: Advisory;
  affected: AffectedPackage[];
  modifiedAt: string;
}

interface HeldAdvisory {
  id: string;
  modifiedAt: string;
  digest: string;
  packages: string[];
}

const PACKAGE_COLUMNS: Columns<AffectedPackage> = {
  package: ['text', (row) => row.package],
  advisory: ['text', ({ advisory }) => advisory],
  entries: ['json', ({ entries }) => entries],
};

/** An older revision never replaces a newer one. The changes count once `publishAdvisories` has run. */
export async function saveAdvisoryRecords(
  transaction: Sql,
  records: readonly StoredAdvisory[],
): Promise<void> {
  const byId = groupBy(records, ({ advisory }) => advisory.id);
  const held = await readHeld(transaction, [...byId.keys()]);
  const revisions = [...byId].flatMap(([id, all]) => {
    const [record, before] = [maxBy(all, ({ modifiedAt }) => modifiedAt), held.get(id)];
    if (!record || (before && record.modifiedAt < before.modifiedAt)) return [];
    return {
      ...record,
      id,
      before,
      digest: hash('sha256', JSON.stringify([record.advisory, record.affected]), 'base64'),
    };
  });
  const redated = revisions.filter(
    ({ before, digest, modifiedAt }) => before?.digest === digest && modifiedAt > before.modifiedAt,
  );
  if (redated.length > 0)
    await transaction.query(
      'UPDATE advisory SET modified_at = new.time FROM unnest($1::text[], $2::text[]) AS new (id, time) WHERE advisory.id = new.id',
      [redated.map(({ id }) => id), redated.map(({ modifiedAt }) => modifiedAt)],
    );

  const changed = revisions.filter(({ before, digest }) => before?.digest !== digest);
  if (changed.length === 0) return;
  const replaced = changed.flatMap(({ before }) => before?.id ?? []);
  if (replaced.length > 0)
    await transaction.query(
      'DELETE FROM advisory_package WHERE (package, advisory) IN (SELECT unnest(packages), id FROM advisory WHERE id = ANY($1))',
      [replaced],
    );
  const position = (await readAdvisoryPosition(transaction)) + 1;
  await insertRows(
    transaction,
    'advisory_package',
    PACKAGE_COLUMNS,
    changed.flatMap(({ affected }) => affected),
  );
  await insertRows(
    transaction,
    'advisory',
    {
      id: ['text', ({ id }) => id],
      modified_at: ['text', ({ modifiedAt }) => modifiedAt],
      digest: ['text', ({ digest }) => digest],
      position: ['integer', () => position],
      cve_ids: [
        'text[]',
        ({ advisory: { id, aliases, covers } }) => [id, ...aliases, ...covers].filter(parseCveId),
      ],
      packages: [
        'text[]',
        ({ before, affected }) =>
          distinct([...(before?.packages ?? []), ...affected.map((row) => row.package)]),
      ],
      body: ['json', ({ advisory }) => advisory],
    },
    changed,
    'id',
  );
}

export async function readHeld(sql: Sql, ids: readonly string[]): Promise<Map<string, HeldAdvisory>> {
  const rows = await sql.query<HeldAdvisory>(
    'SELECT id, modified_at AS "modifiedAt", digest, packages FROM advisory WHERE id = ANY($1)',
    [ids],
  );
  return new Map(rows.map((row) => [row.id, row]));
}

export async function readAdvisoryPosition(sql: Sql): Promise<number> {
  return Number(await readMark(sql, POSITION));
}

/** Lets the assets be matched again. Doing so halfway through a load would open and close findings for nothing. */
export async function publishAdvisories(sql: Sql): Promise<boolean> {
  const position = await readAdvisoryPosition(sql);
  const waiting = await sql.query('SELECT FROM advisory WHERE position > $1 LIMIT 1', [position]);
  if (waiting.length > 0) await setMark(sql, POSITION, String(position + 1));
  return waiting.length > 0;
}

/** In the order of their ids. */
export async function readAdvisoryRecordsAfter(
  sql: Sql,
  lastId: string,
  limit: number,
): Promise<StoredAdvisory[]> {
  const rows = await sql.query<{ body: string; modifiedAt: string; affected: string }>(
    `SELECT body, modified_at AS "modifiedAt", (
       SELECT coalesce(json_agg(json_build_object('package', p.package, 'advisory', p.advisory, 'entries', p.entries::json) ORDER BY p.package), '[]')::text
       FROM advisory_package p WHERE p.package = ANY(a.packages) AND p.advisory = a.id) AS affected
     FROM advisory a WHERE id > $1 ORDER BY id LIMIT $2`,
    [lastId, limit],
  );
  return rows.map(({ body, modifiedAt, affected }) => ({
    advisory: JSON.parse(body) as Advisory,
    affected: JSON.parse(affected) as AffectedPackage[],
    modifiedAt,
  }));
}
