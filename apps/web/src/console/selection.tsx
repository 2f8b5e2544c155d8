import { CloseButton, Group, Paper, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { plural } from '../shared/format';
import { messageOf } from '../shared/http';
import { queryClient } from '../shared/mount';

/** The most ids that the server takes in one call. */
export const BATCH_SIZE = 1000;

export interface Selection {
  ids: number[];
  has(id: number): boolean;
  set(ids: number[], selected: boolean): void;
  clear(): void;
}

/** It lasts from page to page, and empties when the filters change, so that nothing hidden is changed by mistake. */
export function useSelection(filters: object): Selection {
  const scope = JSON.stringify(filters);
  const [state, setState] = useState({ scope, chosen: new Set<number>() });
  if (state.scope !== scope) setState({ scope, chosen: new Set() });
  const { chosen } = state;
  return {
    ids: [...chosen],
    has: (id) => chosen.has(id),
    set(ids, selected) {
      const next = new Set(chosen);
      for (const id of ids) next[selected ? 'add' : 'delete'](id);
      setState({ scope, chosen: next });
    },
    clear: () => setState({ scope, chosen: new Set() }),
  };
}

export async function inBatches<T>(ids: number[], change: (batch: number[]) => Promise<T>): Promise<T[]> {
  const answers: T[] = [];
  for (let done = 0; done < ids.length; done += BATCH_SIZE) {
    const answer = await change(ids.slice(done, done + BATCH_SIZE)).catch((error: unknown) => {
      if (done === 0) throw error;
      void queryClient.invalidateQueries();
      throw new Error(`Only the first ${done} were changed. ${messageOf(error)}`);
    });
    answers.push(answer);
  }
  return answers;
}

export function BulkBar({
  selection,
  noun,
  children,
}: {
  selection: Selection;
  noun: string;
  children: ReactNode;
}): ReactNode {
  if (selection.ids.length === 0) return null;
  return (
    <Paper className="bulk-bar" withBorder shadow="lg" px="md" py="xs" role="region" aria-label="Selection">
      <Group gap="xs">
        <Text size="sm" fw={600}>
          {plural(selection.ids.length, noun)}
        </Text>
        {children}
        <CloseButton aria-label="Clear the selection" onClick={selection.clear} />
      </Group>
    </Paper>
  );
}
