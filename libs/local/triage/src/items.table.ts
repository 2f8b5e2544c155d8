import { type Columns, insertRows, notFound, rowsAsSelect, type Sql } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import type { TriageState } from './states';

/** What people set on an item. */
export interface Handling {
  state: TriageState;
  assignee: string | null;
  notes: string | null;
  /** In place of the policy's. */
  dueDate: string | null;
}

/** What follows from a CVE's findings, or from the catalog where it has none. */
export interface Exposure {
  priority: Band | null;
  score: number | null;
  slaDueAt: string | null;
  findings: number;
  openFindings: number;
  allFixed: boolean;
  /** When one of its open findings last came back. */
  reopenedAt: string | null;
}

export interface StoredItem extends Handling, Exposure {
  id: number;
  cveId: string;
  createdAt: string;
  updatedAt: string;
  resolvedAt: string | null;
}

export type NewItem = Omit<StoredItem, 'id'>;

export const EVENT_FIELDS = ['created', 'state', 'assignee', 'notes', 'dueDate'] as const;

export interface TriageEvent {
  at: string;
  actor: string;
  field: (typeof EVENT_FIELDS)[number];
  before: string | null;
  after: string | null;
}

type ItemEvent = TriageEvent & { item: Pick<StoredItem, 'id' | 'cveId'> };

/** Held by every writer, which keeps one item to a CVE and makes the events' ids commit in order. */
export const QUEUE_LOCK = 'triage';

const COLUMNS: Columns<NewItem> = {
  cve_id: ['text', ({ cveId }) => cveId],
  state: ['text', ({ state }) => state],
  assignee: ['text', ({ assignee }) => assignee],
  notes: ['text', ({ notes }) => notes],
  due_date: ['timestamptz', ({ dueDate }) => dueDate],
  created_at: ['timestamptz', ({ createdAt }) => createdAt],
  updated_at: ['timestamptz', ({ updatedAt }) => updatedAt],
  resolved_at: ['timestamptz', ({ resolvedAt }) => resolvedAt],
  priority: ['text', ({ priority }) => priority],
  score: ['float8', ({ score }) => score],
  sla_due_at: ['timestamptz', ({ slaDueAt }) => slaDueAt],
  findings: ['integer', ({ findings }) => findings],
  open_findings: ['integer', ({ openFindings }) => openFindings],
  all_fixed: ['boolean', ({ allFixed }) => allFixed],
  reopened_at: ['timestamptz', ({ reopenedAt }) => reopenedAt],
};
const NAMES = Object.keys(COLUMNS);

const SELECTED = `id, cve_id AS "cveId", state, assignee, notes, due_date AS "dueDate", created_at AS "createdAt",
  updated_at AS "updatedAt", resolved_at AS "resolvedAt", priority, score, sla_due_at AS "slaDueAt", findings,
  open_findings AS "openFindings", all_fixed AS "allFixed", reopened_at AS "reopenedAt"`;

/** `clause` follows `FROM triage_item`. */
export function selectItems(
  sql: Sql,
  clause: string,
  values: readonly unknown[] = [],
): Promise<StoredItem[]> {
  return sql.query(`SELECT ${SELECTED} FROM triage_item ${clause}`, values);
}

export async function itemById(sql: Sql, id: number): Promise<StoredItem> {
  const [item] = await selectItems(sql, 'WHERE id = $1', [id]);
  if (!item) throw notFound(`There is no triage item ${id}.`);
  return item;
}

export function insertItems(sql: Sql, items: readonly NewItem[]): Promise<StoredItem[]> {
  const { select, values } = rowsAsSelect(COLUMNS, items);
  return sql.query(
    `INSERT INTO triage_item (${NAMES.join()}) ${select} ON CONFLICT (cve_id) DO NOTHING RETURNING ${SELECTED}`,
    values,
  );
}

export async function updateItems(sql: Sql, items: readonly StoredItem[]): Promise<void> {
  const { select, values } = rowsAsSelect(COLUMNS, items);
  const updates = NAMES.map((name) => `${name} = next.${name}`).join();
  await sql.query(
    `UPDATE triage_item item SET ${updates} FROM (${select}) next WHERE item.cve_id = next.cve_id`,
    values,
  );
}

export function logEvents(sql: Sql, events: readonly ItemEvent[]): Promise<void> {
  const columns: Columns<ItemEvent> = {
    item_id: ['integer', ({ item }) => item.id],
    cve_id: ['text', ({ item }) => item.cveId],
    at: ['timestamptz', ({ at }) => at],
    actor: ['text', ({ actor }) => actor],
    field: ['text', ({ field }) => field],
    before: ['text', ({ before }) => before],
    after: ['text', ({ after }) => after],
  };
  return insertRows(sql, 'triage_event', columns, events);
}

export function eventsOfItem(sql: Sql, id: number): Promise<TriageEvent[]> {
  return sql.query(
    'SELECT at, actor, field, before, after FROM triage_event WHERE item_id = $1 ORDER BY id',
    [id],
  );
}
