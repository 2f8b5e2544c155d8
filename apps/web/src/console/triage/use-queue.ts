import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { words } from '../../shared/format';
import { queryClient } from '../../shared/mount';
import { useUrlState } from '../../shared/url-state';
import { client, type Schemas } from '../api';
import { isFinished, type Item, type State } from './states';
import { type Drafts, type Update, useDrafts } from './use-drafts';

export interface QueueControl {
  current: Item | undefined;
  /** The last change of state, in words. */
  lastChange: string | null;
  drafts: Drafts;
  select(item: Item): void;
  step(by: number): void;
  setState(state: State): void;
  undo(): void;
}

/** At once, so that a field does not show its old value until the list has been fetched again. */
function showInLists(saved: Item): void {
  queryClient.setQueriesData<Schemas['TriagePage']>(
    { queryKey: ['get', '/api/triage'] },
    (page) => page && { ...page, items: page.items.map((item) => (item.id === saved.id ? saved : item)) },
  );
}

/** Which item is being worked on, and the changes to it. */
export function useQueue(items: Item[], shownState: State | undefined): QueueControl {
  const url = useUrlState();
  // In the address for Back, and in the state too, since the router is too slow for quick keys.
  const [selectedId, setShownId] = useState<number | undefined>(Number(url.get('item')));
  const setSelectedId = (id: number | undefined): void => {
    setShownId(id);
    url.set({ item: id, page: url.page });
  };
  const [last, setLast] = useState<{ item: Item; state: State } | null>(null);
  const { mutate, mutateAsync } = useMutation({
    mutationFn: ({ id, ...body }: Update & { id: number }) =>
      client.POST('/api/triage/{id}', { params: { path: { id } }, body }),
    // One at a time, so that quick keys arrive in their order.
    scope: { id: 'triage' },
    onSuccess: ({ data }) => data && showInLists(data),
    onError: () => setLast(null),
  });
  const drafts = useDrafts((id, update) => mutateAsync({ id, ...update }));
  const index = Math.max(
    0,
    items.findIndex(({ id }) => id === selectedId),
  );
  const current = items[index];

  return {
    current,
    drafts,
    lastChange: last && `${last.item.cveId} is now ${words(last.state).toLowerCase()}.`,
    select: ({ id }) => setSelectedId(id),
    step: (by) => setSelectedId(items[Math.min(items.length - 1, Math.max(0, index + by))]?.id),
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
