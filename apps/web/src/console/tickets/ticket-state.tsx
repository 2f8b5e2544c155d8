import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { OutsideLink } from '../../shared/links';
import { Status, type Tone } from '../../shared/status';
import { api, type Schemas } from '../api';

export type Ticket = Schemas['Ticket'];

export const STATES: Record<Ticket['state'], [label: string, tone: Tone]> = {
  pending: ['Being created', 'waiting'],
  open: ['Open', 'waiting'],
  closed_still_detected: ['Ticket closed, still detected', 'bad'],
  closed: ['Closed', 'good'],
  missing: ['Not found in the tracker', 'bad'],
  untracked: ['Not followed', 'none'],
};

export function TicketState({ ticket: { state, error } }: { ticket: Ticket }): ReactNode {
  const [label, tone] = state === 'pending' && error ? (['Not created yet', 'bad'] as const) : STATES[state];
  return <Status tone={tone}>{label}</Status>;
}

/** A finding's ticket. Where Trisage follows it, it has a link and a state. */
export function FindingTicket({ findingId, ticket }: { findingId: number; ticket: string }): ReactNode {
  const { data } = api.useQuery('get', '/api/tickets', { params: { query: { findingId } } });
  const followed = data?.tickets.find(({ key }) => key === ticket);
  return (
    <Group gap="xs">
      <OutsideLink href={followed?.url ?? ticket}>{ticket}</OutsideLink>
      {followed && <TicketState ticket={followed} />}
    </Group>
  );
}
