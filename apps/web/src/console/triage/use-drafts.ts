import { useState } from 'react';
import { day } from '../../shared/format';
import type { Schemas } from '../api';
import type { Item } from './states';

export type Field = 'assignee' | 'dueDate' | 'notes';
export type Update = Schemas['UpdateBody'];

/** What was typed into a field, until the server has it. */
export interface Draft {
  value: string;
  /** What the field held when the typing began. */
  base: string;
  /** Why it is not saved. */
  error?: unknown;
}

export interface Drafts {
  of(item: Item, field: Field): Draft | undefined;
  hasFailed(item: Item): boolean;
  /** Null discards the draft. */
  put(item: Item, field: Field, draft: Draft | null): void;
  save(item: Item, field: Field, draft: Draft): void;
}

export const FIELDS: Field[] = ['assignee', 'dueDate', 'notes'];

export function storedIn(item: Item, field: Field): string {
  const value = item[field] ?? '';
  return value && field === 'dueDate' ? day(value) : value;
}

/** A draft outlasts a refresh, a failed save and a move to another item. */
export function useDrafts(send: (id: number, update: Update) => Promise<unknown>): Drafts {
  const [drafts, setDrafts] = useState<Record<string, Draft | undefined>>({});
  const keyOf = ({ id }: Item, field: Field): string => `${id} ${field}`;
  const change = (item: Item, field: Field, to: (held?: Draft) => Draft | undefined): void =>
    setDrafts((all) => ({ ...all, [keyOf(item, field)]: to(all[keyOf(item, field)]) }));
  return {
    of: (item, field) => drafts[keyOf(item, field)],
    hasFailed: (item) => FIELDS.some((field) => drafts[keyOf(item, field)]?.error),
    put: (item, field, draft) => change(item, field, () => draft ?? undefined),
    save(item, field, { value, base }) {
      const guard = field === 'notes' && { previousNotes: base || null };
      change(item, field, () => ({ value, base }));
      send(item.id, { [field]: value.trim() || null, ...guard }).then(
        // More may have been typed meanwhile.
        () =>
          change(item, field, (held) =>
            held && held.value !== value ? { ...held, base: value } : undefined,
          ),
        (error: unknown) => change(item, field, (held) => held && { ...held, error }),
      );
    },
  };
}
