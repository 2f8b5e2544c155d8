import { Button, Group } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Ticket as TicketIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { count, relative } from '../../shared/format';
import { OutsideLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Empty, Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api, client } from '../api';
import { Deadline, Detail } from '../cells';
import { type Column, DataTable } from '../data-table';
import { ChoiceFilter, TextFilter } from '../filters';
import { useSession } from '../session';
import { STATES, type Ticket, TicketState } from './ticket-state';

const PAGE_SIZE = 50;
const CHOICES = Object.fromEntries(Object.entries(STATES).map(([state, [label]]) => [state, label]));

const COLUMNS: Column<Ticket>[] = [
  {
    name: 'Ticket',
    width: 150,
    cell: ({ key, url, tracker }) => (
      <>
        <OutsideLink href={url}>{key ?? 'No key'}</OutsideLink>
        <Detail>{tracker}</Detail>
      </>
    ),
  },
  {
    name: 'For',
    wide: true,
    cell: ({ title, team }) => (
      <>
        {title ?? 'A ticket from an earlier version'}
        <Detail>{team ?? 'No team'}</Detail>
      </>
    ),
  },
  {
    name: 'Findings',
    width: 130,
    cell: ({ openFindings, findingIds, dueAt }) => (
      <>
        <div>{`${count(openFindings)} of ${count(findingIds.length)} open`}</div>
        {openFindings > 0 && dueAt && (
          <Deadline dueAt={dueAt} rule="The earliest of its findings’ deadlines." />
        )}
      </>
    ),
  },
  {
    name: 'State',
    width: 250,
    wide: true,
    cell(ticket) {
      const { error, nextAttemptAt, checkedAt } = ticket;
      return (
        <>
          <TicketState ticket={ticket} />
          {error && <Detail lines={4}>{error}</Detail>}
          <Detail>
            {nextAttemptAt
              ? `Next try ${relative(nextAttemptAt)}`
              : checkedAt && `Checked ${relative(checkedAt)}`}
          </Detail>
        </>
      );
    },
  },
];

const ACTIONS: Column<Ticket> = {
  name: 'Actions',
  width: 190,
  wide: true,
  cell: (ticket) => <Actions ticket={ticket} />,
};

export default function TicketsPage(): ReactNode {
  const url = useUrlState();
  const { can } = useSession();
  const filters = {
    state: url.oneOf('state', Object.keys(STATES) as Ticket['state'][]),
    team: url.get('team'),
  };
  const query = { ...filters, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE };
  const list = api.useQuery(
    'get',
    '/api/tickets',
    { params: { query } },
    { placeholderData: keepPreviousData, refetchInterval: 15_000 },
  );
  return (
    <Page
      title="Tickets"
      about="Scans update, close and reopen these. Closing a ticket never fixes a finding."
    >
      <Group gap="xs" maw={520}>
        <ChoiceFilter name="state" label="State" choices={{ '': 'Any state', ...CHOICES }} />
        <TextFilter name="team" label="Team" suggests={['owners']} />
      </Group>
      <Panel flush>
        <Loaded query={list} rows={8}>
          {({ total, tickets }) =>
            total === 0 ? (
              <Empty
                icon={TicketIcon}
                title={filters.state || filters.team ? 'No ticket matches' : 'No ticket yet'}
              >
                Once an admin has added Jira, GitHub or ServiceNow under Settings, Webhooks, you can make a
                ticket from a fix or from selected findings.
              </Empty>
            ) : (
              <>
                <DataTable
                  label="Tickets"
                  rows={tickets}
                  columns={can('triage') ? [...COLUMNS, ACTIONS] : COLUMNS}
                  stale={list.isPlaceholderData}
                />
                <UrlPager total={total} size={PAGE_SIZE} loaded={!list.isFetching} />
              </>
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}

function Actions({ ticket: { id, key, state, error } }: { ticket: Ticket }): ReactNode {
  const params = { path: { id } };
  const refresh = api.useMutation('post', '/api/tickets/{id}/refresh');
  return (
    <Group gap={6} wrap="nowrap" miw="max-content">
      {state !== 'untracked' && (
        <Button
          size="compact-sm"
          variant="default"
          loading={refresh.isPending}
          onClick={() => refresh.mutate({ params })}
        >
          {error ? 'Try now' : 'Check now'}
        </Button>
      )}
      <AskFirst
        action="Forget"
        question={`Forget ${key ?? 'this ticket'}?`}
        onConfirm={() => client.DELETE('/api/tickets/{id}', { params })}
      >
        It stays in the tracker, but Trisage no longer updates or closes it. A rule or a person can then make
        another for its findings.
      </AskFirst>
    </Group>
  );
}
