import { type AuditedChange, type Caller, recordInAudit, SYSTEM } from '@trisage/local/identity';
import { columnsOf, insertAll, notFound, type Queryable, rowsAsSelect } from '@trisage/server/platform';
import { Any } from 'typeorm';
import { ItemEntity, TriageEventEntity } from './entities';
import type { ItemChange } from './item-changes';

export async function itemById(sql: Queryable, id: number): Promise<ItemEntity> {
  const item = await sql.repository(ItemEntity).findOneBy({ id });
  if (!item) throw notFound(`There is no triage item ${id}.`);
  return item;
}

export function itemsOfCves(sql: Queryable, cveIds: readonly string[]): Promise<ItemEntity[]> {
  return sql.repository(ItemEntity).find({ where: { cveId: Any([...cveIds]) }, order: { id: 'ASC' } });
}

/** The items whose present state came from their findings, and not from a person. */
export async function movedByFindings(sql: Queryable, ids: readonly number[]): Promise<Set<number>> {
  const rows = await sql.query<{ id: number; actor: string }>(
    `SELECT DISTINCT ON (item_id) item_id AS id, actor FROM triage_event
     WHERE item_id = ANY($1) AND field = 'state' ORDER BY item_id, triage_event.id DESC`,
    [ids],
  );
  return new Set(rows.filter(({ actor }) => actor === SYSTEM.name).map(({ id }) => id));
}

/** With their history, and their entries in the audit log. */
export async function saveChanges(
  sql: Queryable,
  caller: Caller,
  at: string,
  changes: readonly ItemChange[],
): Promise<void> {
  const columns = columnsOf(sql.repository(ItemEntity));
  const { select, values } = rowsAsSelect(
    columns,
    changes.map(({ item }) => item),
  );
  const updates = Object.keys(columns).map((name) => `${name} = next.${name}`);
  await sql.query(
    `UPDATE triage_item item SET ${updates.join()} FROM (${select}) next WHERE item.cve_id = next.cve_id`,
    values,
  );
  await logEvents(sql, changes);
  await recordInAudit(sql, caller, at, changes.filter(({ events }) => events.length > 0).map(auditOf));
}

export function auditOf({ item, events, reason }: ItemChange): AuditedChange {
  const side = (which: 'before' | 'after'): object =>
    Object.fromEntries(events.map((event) => [event.field, event[which]]));
  return {
    action: 'triage.update',
    subject: item.cveId,
    before: side('before'),
    after: side('after'),
    reason,
  };
}

export function logEvents(sql: Queryable, changes: readonly ItemChange[]): Promise<void> {
  const rows = changes.flatMap(({ item, events }) =>
    events.map((event) => ({ ...event, itemId: item.id, cveId: item.cveId })),
  );
  return insertAll(sql, TriageEventEntity, rows);
}
