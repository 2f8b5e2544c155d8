import { Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { day, dayAndTime, words } from '../../shared/format';
import { Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, type Schemas } from '../api';

function describe({ field, before, after }: Schemas['TriageHistoryEntry']): string {
  switch (field) {
    case 'created':
      return 'Added to the queue';
    case 'state':
      return `${words(before ?? 'pending')} → ${words(after ?? 'pending')}`;
    case 'assignee':
      return after ? `Assigned to ${after}` : `No longer assigned to ${before}`;
    case 'dueDate':
      return after ? `Due on ${day(after)}` : 'Due date cleared';
    case 'notes':
      return after ? `Noted: ${after}` : 'Notes cleared';
  }
}

export function History({ id }: { id: number }): ReactNode {
  const query = api.useQuery('get', '/api/triage/{id}', { params: { path: { id } } });
  return (
    <>
      <Title order={3}>History</Title>
      <Loaded query={query} rows={1}>
        {({ history }) => (
          <Stack component="ol" gap={8} m={0} p={0} aria-label="History">
            {history.toReversed().map((entry, index) => (
              <li
                key={index}
                style={{ listStyle: 'none', borderLeft: '2px solid var(--line)', paddingLeft: 10 }}
              >
                <Text size="sm" lineClamp={4}>
                  {describe(entry)}
                </Text>
                <Note>
                  {entry.actor === 'system' ? 'By its findings' : entry.actor} · {dayAndTime(entry.at)}
                </Note>
              </li>
            ))}
          </Stack>
        )}
      </Loaded>
    </>
  );
}
