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

export async function saveChanges(sql: Queryable, changes: readonly ItemChange[]): Promise<void> {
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
}

export function logEvents(sql: Queryable, changes: readonly ItemChange[]): Promise<void> {
  const rows = changes.flatMap(({ item, events }) =>
    events.map((event) => ({ ...event, itemId: item.id, cveId: item.cveId })),
  );
  return insertAll(sql, TriageEventEntity, rows);
}
