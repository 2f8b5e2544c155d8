import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { dayAndTime, plural, relative, words } from '../../shared/format';
import { Pager } from '../../shared/pager';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note, Status } from '../../shared/status';
import { api, type Schemas } from '../api';

const PAGE_SIZE = 20;
const TONES = { delivered: 'good', pending: 'waiting', failed: 'bad' } as const;

export function DeliveryState({
  status,
  statusCode,
  error,
  reference,
  nextAttemptAt,
  attemptedAt,
  attempts,
}: Schemas['Delivery']): ReactNode {
  const notes = [
    error,
    error && statusCode && `HTTP ${statusCode}`,
    reference && `Ticket ${reference}`,
    attempts > 1 && plural(attempts, 'attempt'),
    status === 'pending' && nextAttemptAt
      ? `next try ${relative(nextAttemptAt)}`
      : attemptedAt && relative(attemptedAt),
  ];
  return (
    <>
      <Status tone={TONES[status]}>{words(status)}</Status>
      <Note>{notes.filter(Boolean).join(' · ')}</Note>
    </>
  );
}

export function WebhookLog({ id }: { id: number }): ReactNode {
  const [page, setPage] = useState(1);
  const params = { path: { id }, query: { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE } };
  const log = api.useQuery('get', '/api/webhooks/{id}/deliveries', { params }, { refetchInterval: 5000 });
  const retry = api.useMutation('post', '/api/webhooks/deliveries/{id}/retry');
  return (
    <Loaded query={log}>
      {({ deliveries, total }) =>
        total === 0 ? (
          <Empty title="Nothing was sent in the last 90 days">Send a test to see that it works.</Empty>
        ) : (
          <>
            <Rows
              label="Deliveries"
              minWidth={520}
              rows={deliveries}
              keyOf={(delivery) => delivery.id}
              columns={[
                [
                  'Message',
                  ({ summary, createdAt }) => (
                    <>
                      {summary}
                      <Note>{dayAndTime(createdAt)}</Note>
                    </>
                  ),
                ],
                ['Outcome', (delivery) => <DeliveryState {...delivery} />],
                [
                  'Actions',
                  (delivery) =>
                    delivery.status === 'failed' &&
                    delivery.event !== 'test' && (
                      <Button
                        size="compact-sm"
                        variant="default"
                        onClick={() => retry.mutate({ params: { path: { id: delivery.id } } })}
                      >
                        Send again
                      </Button>
                    ),
                  'right',
                ],
              ]}
            />
            <Pager total={total} size={PAGE_SIZE} page={page} onChange={setPage} />
          </>
        )
      }
    </Loaded>
  );
}
