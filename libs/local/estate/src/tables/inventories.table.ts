import type { InventoryChange } from '@trisage/finding-model';
import { type Page, windowOf } from '@trisage/server/http';
import { notFound, queryOne, type Sql } from '@trisage/server/platform';

export interface StoredInventory {
  id: number;
  filename: string;
  uploadedAt: string;
  /** How many assets it made, and how many of the others it changed. */
  created: number;
  updated: number;
}

const COLUMNS = 'id, filename, uploaded_at AS "uploadedAt", created, updated';

/** Newest first. */
export function selectInventories(sql: Sql, page: Page): Promise<StoredInventory[]> {
  return sql.query(`SELECT ${COLUMNS} FROM asset_inventory ORDER BY id DESC ${windowOf(page)}`);
}

export async function countInventories(sql: Sql): Promise<number> {
  return (await queryOne<{ total: number }>(sql, 'SELECT count(*) AS total FROM asset_inventory')).total;
}

export async function inventoryById(
  sql: Sql,
  id: number,
): Promise<{ stored: StoredInventory; changes: InventoryChange[] }> {
  const [row] = await sql.query<StoredInventory & { changes: string }>(
    `SELECT ${COLUMNS}, changes FROM asset_inventory WHERE id = $1`,
    [id],
  );
  if (!row) throw notFound(`There is no inventory ${id}.`);
  const { changes, ...stored } = row;
  return { stored, changes: JSON.parse(changes) as InventoryChange[] };
}

export async function insertInventory(
  sql: Sql,
  { filename, uploadedAt, created, updated }: Omit<StoredInventory, 'id'>,
  changes: readonly InventoryChange[],
): Promise<void> {
  await sql.query(
    'INSERT INTO asset_inventory (filename, uploaded_at, created, updated, changes) VALUES ($1, $2, $3, $4, $5)',
    [filename, uploadedAt, created, updated, JSON.stringify(changes)],
  );
}

export async function deleteInventory(sql: Sql, id: number): Promise<void> {
  await sql.query('DELETE FROM asset_inventory WHERE id = $1', [id]);
}
