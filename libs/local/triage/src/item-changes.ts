import { Refusal } from '@trisage/server/platform';
import type { Exposure, Handling, ItemEntity, TriageEvent } from './entities';
import type { TriageState } from './states';

const HANDLING_FIELDS = ['state', 'assignee', 'notes', 'dueDate'] as const;

export interface ItemChange {
  item: ItemEntity;
  events: TriageEvent[];
  reason?: string;
}

export type ItemUpdate = Partial<Handling> & { previousNotes?: string | null };

/** The same notes again are a retry of a save whose answer was lost. */
export function assertNotesUnchanged(
  held: ItemEntity,
  previous: ItemUpdate['previousNotes'],
  next: ItemUpdate['notes'],
): void {
  if (previous !== undefined && held.notes !== previous && held.notes !== next)
    throw new Refusal('conflict', 'Someone else has changed these notes meanwhile.', 'notes');
}

/** The policy's deadline is suspended while the findings are all accepted, dismissed or retired. */
export function dueDateOf({
  dueDate,
  slaDueAt,
  findings,
  openFindings,
  allFixed,
}: ItemEntity): string | null {
  return dueDate ?? (findings === 0 || openFindings > 0 || allFixed ? slaDueAt : null);
}

/** `dueDateOf` in SQL. */
export const DUE_DATE = `coalesce(due_date, CASE WHEN findings = 0 OR open_findings > 0 OR all_fixed THEN sla_due_at END)`;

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

export interface Dismissals {
  /** None of the CVE's findings is left but dismissed or retired ones. */
  allDismissed: boolean;
  /** The item was dismissed along with its findings, and not by a person. */
  wasAutomatic: boolean;
}

/** Only a change in its findings moves an item, so that a state which a person chose is not undone by the next pass. */
export function moveOf(
  held: ItemEntity,
  next: Exposure,
  { allDismissed, wasAutomatic }: Dismissals,
): { state: TriageState; reason: string } | null {
  if (next.allFixed && !held.allFixed && held.state !== 'dismissed')
    return { state: 'resolved', reason: 'Its findings are fixed.' };
  if (allDismissed && held.openFindings > 0 && held.state !== 'resolved')
    return { state: 'dismissed', reason: 'Its findings are dismissed.' };
  const isBack = next.openFindings > held.openFindings || (next.reopenedAt ?? '') > (held.reopenedAt ?? '');
  return isBack && (held.state === 'resolved' || wasAutomatic)
    ? { state: 'pending', reason: 'One of its findings is open.' }
    : null;
}

/** With no finding, the clock runs from when it was queued, and a later look can only bring the deadline forward. */
export function withExposure(held: ItemEntity, next: Exposure): ItemEntity {
  const keepsDeadline =
    next.findings === 0 && held.slaDueAt !== null && (next.slaDueAt ?? held.slaDueAt) >= held.slaDueAt;
  return { ...held, ...next, slaDueAt: keepsDeadline ? held.slaDueAt : next.slaDueAt };
}
