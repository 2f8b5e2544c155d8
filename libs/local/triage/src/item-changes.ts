import type { Exposure, Handling, ItemEntity, TriageEvent } from './entities';
import type { TriageState } from './states';

const HANDLING_FIELDS = ['state', 'assignee', 'notes', 'dueDate'] as const;

export interface ItemChange {
  item: ItemEntity;
  events: TriageEvent[];
}

export function dueDateOf({ dueDate, slaDueAt }: Pick<ItemEntity, 'dueDate' | 'slaDueAt'>): string | null {
  return dueDate ?? slaDueAt;
}

/** With one event for each field that differs. What is undefined stays as it is. */
export function withHandling(
  held: ItemEntity,
  update: Partial<Handling>,
  actor: string,
  at: string,
): ItemChange {
  const changed = HANDLING_FIELDS.filter(
    (field) => update[field] !== undefined && update[field] !== held[field],
  );
  if (changed.length === 0) return { item: held, events: [] };
  const item: ItemEntity = {
    ...held,
    ...Object.fromEntries(changed.map((field) => [field, update[field]])),
    updatedAt: at,
  };
  item.resolvedAt = item.state === 'resolved' ? (held.resolvedAt ?? at) : null;
  const shown = (one: ItemEntity, field: keyof Handling): string | null =>
    field === 'dueDate' ? dueDateOf(one) : one[field];
  const events = changed.map((field) => ({
    at,
    actor,
    field,
    before: shown(held, field),
    after: shown(item, field),
  }));
  return { item, events };
}

/** Only a change in its findings moves an item, so that a state which a person chose is not undone by the next pass. */
export function stateAfter(held: ItemEntity, next: Exposure): TriageState {
  if (next.allFixed && !held.allFixed && held.state !== 'dismissed') return 'resolved';
  const isBack = next.openFindings > held.openFindings || (next.reopenedAt ?? '') > (held.reopenedAt ?? '');
  return isBack && held.state === 'resolved' ? 'pending' : held.state;
}

/** With no finding, the clock runs from when it was queued, and a later look can only bring the deadline forward. */
export function withExposure(held: ItemEntity, next: Exposure): ItemEntity {
  const keepsDeadline =
    next.findings === 0 && held.slaDueAt !== null && (next.slaDueAt ?? held.slaDueAt) >= held.slaDueAt;
  return { ...held, ...next, slaDueAt: keepsDeadline ? held.slaDueAt : next.slaDueAt };
}
