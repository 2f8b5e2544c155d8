import { groupBy, inBatches, maxBy } from '@trisage/collections';
import type { Finding } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import { findingsById } from '../tables/findings.table';

const READ_BATCH = 10_000;

type Row = Pick<Finding, 'id' | 'assetId' | 'assetName' | 'exactScore' | 'dueAt' | 'worstCve'> & {
  assignedTo: string | null;
  /** Equal for findings that a fix describes alike. */
  kind: string;
};

/**
 * Enough of each finding to describe its fix, by id. One fix can close the same flaws on thousands of
 * assets, so only the highest-scored finding of each kind is read whole, and the others borrow its texts.
 */
export async function membersOfFixes(
  sql: Sql,
  fixes: readonly { findingIds: readonly number[] }[],
): Promise<Map<number, Finding>> {
  const rows = new Map<number, Row>();
  for (const batch of inBatches(
    fixes.flatMap(({ findingIds }) => findingIds),
    READ_BATCH,
  )) {
    const read = await sql.query<Row>(
      `SELECT id, asset_id AS "assetId", asset_name AS "assetName", score AS "exactScore", due_at AS "dueAt",
         worst_cve AS "worstCve", assigned_to AS "assignedTo",
         md5(ROW(fix_key, fix_version, rule, title, location, band, cve_ids)::text) AS kind
       FROM finding WHERE id = ANY($1)`,
      [batch],
    );
    for (const row of read) rows.set(row.id, row);
  }

  const alike = new Map<number, Row[]>();
  for (const { findingIds } of fixes) {
    const ofFix = findingIds.flatMap((id) => rows.get(id) ?? []);
    for (const group of groupBy(ofFix, ({ kind }) => kind).values())
      alike.set(maxBy(group, ({ exactScore }) => exactScore)?.id ?? 0, group);
  }

  const members = new Map<number, Finding>();
  for await (const batch of findingsById(sql, [...alike.keys()])) {
    for (const whole of batch) {
      for (const { kind, assignedTo, ...own } of alike.get(whole.id) ?? [])
        members.set(own.id, { ...whole, ...own, handling: { ...whole.handling, assignedTo } });
    }
  }
  return members;
}
