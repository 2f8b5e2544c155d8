import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { words } from '../../shared/format';
import { client, type Schemas } from '../api';
import { isFinished, type Item, type State } from './states';

export type Handling = Schemas['HandlingBody'];

export interface QueueControl {
  current: Item | undefined;
  /** The last change of state, in words. */
  lastChange: string | null;
  select(item: Item): void;
  step(by: number): void;
  save(id: number, changes: Handling): void;
  setState(state: State): void;
  undo(): void;
}

/** Which item is being worked on, and the changes to it. */
export function useQueue(items: Item[], shownState: State | undefined): QueueControl {
  const [selectedId, setSelectedId] = useState<number>();
  const [last, setLast] = useState<{ item: Item; state: State } | null>(null);
  const { mutate } = useMutation({
    mutationFn: ({ id, ...body }: Handling & { id: number }) =>
      client.POST('/api/triage/{id}', { params: { path: { id } }, body }),
    // One at a time, so that quick keys arrive in their order.
    scope: { id: 'triage' },
    onError: () => setLast(null),
  });
  const index = Math.max(
    0,
    items.findIndex(({ id }) => id === selectedId),
  );
  const current = items[index];

  return {
    current,
    lastChange: last && `${last.item.cveId} is now ${words(last.state).toLowerCase()}.`,
    select: ({ id }) => setSelectedId(id),
    step: (by) => setSelectedId(items[Math.min(items.length - 1, Math.max(0, index + by))]?.id),
    save: (id, changes) => mutate({ id, ...changes }),
    setState(state) {
      if (!current) return;
      // The list may not show the last change yet.
      const item = last?.item.id === current.id ? { ...current, state: last.state } : current;
      mutate({ id: item.id, state });
      if (state !== item.state) setLast({ item, state });
      const leaves = shownState ? state !== shownState : isFinished(state) && !isFinished(item.state);
      setSelectedId(((leaves && (items[index + 1] ?? items[index - 1])) || item).id);
    },
    undo() {
      if (!last) return;
      mutate({ id: last.item.id, state: last.item.state });
      setSelectedId(last.item.id);
      setLast(null);
    },
  };
}
