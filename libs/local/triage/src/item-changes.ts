import type { Exposure, Handling, StoredItem, TriageEvent } from './items.table';
import type { TriageState } from './states';

const HANDLING_FIELDS = ['state', 'assignee', 'notes', 'dueDate'] as const;

export interface ItemChange {
  item: StoredItem;
  events: (TriageEvent & { item: StoredItem })[];
}

export function dueDateOf({ dueDate, slaDueAt }: Pick<StoredItem, 'dueDate' | 'slaDueAt'>): string | null {
  return dueDate ?? slaDueAt;
}

/** With one event for each field that differs. What is undefined stays as it is. */
export function withHandling(
  held: StoredItem,
  update: Partial<Handling>,
  actor: string,
  at: string,
): ItemChange {
  const changed = HANDLING_FIELDS.filter(
    (field) => update[field] !== undefined && update[field] !== held[field],
  );
  if (changed.length === 0) return { item: held, events: [] };
  const item: StoredItem = {
    ...held,
    ...Object.fromEntries(changed.map((field) => [field, update[field]])),
    updatedAt: at,
  };
  item.resolvedAt = item.state === 'resolved' ? (held.resolvedAt ?? at) : null;
  const shown = (one: StoredItem, field: keyof Handling): string | null =>
    field === 'dueDate' ? dueDateOf(one) : one[field];
  return {
    item,
    events: changed.map((field) => ({
      item,
      at,
      actor,
      field,
      before: shown(held, field),
      after: shown(item, field),
    })),
  };
}

/** Only a change in its findings moves an item, so that a state which a person chose is not undone by the next sweep. */
export function stateAfter(held: StoredItem, next: Exposure): TriageState {
  if (next.allFixed && !held.allFixed && held.state !== 'dismissed') return 'resolved';
  const isBack = next.openFindings > held.openFindings || (next.reopenedAt ?? '') > (held.reopenedAt ?? '');
  return isBack && held.state === 'resolved' ? 'pending' : held.state;
}

/** With no finding, the clock runs from when it was queued, and a later look can only bring the deadline forward. */
export function withExposure(held: StoredItem, next: Exposure): StoredItem {
  const keepsDeadline =
    next.findings === 0 && held.slaDueAt !== null && (next.slaDueAt ?? held.slaDueAt) >= held.slaDueAt;
  return { ...held, ...next, slaDueAt: keepsDeadline ? held.slaDueAt : next.slaDueAt };
}
