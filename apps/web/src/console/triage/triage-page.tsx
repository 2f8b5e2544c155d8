import { Button, Group } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { Inbox, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { BANDS } from '../../shared/band';
import { count, plural, words } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Empty, Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api, withQuery } from '../api';
import { DownloadButton } from '../download-button';
import { ChoiceFilter, TextFilter } from '../filters';
import { useSession } from '../session';
import { AddDialog } from './add-dialog';
import { Queue } from './queue';
import { STATES } from './states';

const PAGE_SIZE = 50;

export default function TriagePage(): ReactNode {
  const canEdit = useSession().can('triage');
  const url = useUrlState();
  const [isAdding, adding] = useDisclosure();
  useHotkeys(canEdit ? [['c', adding.open]] : []);
  const filter = {
    state: url.oneOf('state', STATES),
    priority: url.oneOf('priority', BANDS),
    assignee: url.get('assignee'),
    cve: url.get('cve'),
  };
  const query = { ...filter, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE };
  const queue = api.useQuery(
    'get',
    '/api/triage',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  const stats = api.useQuery('get', '/api/triage/stats').data;
  const add = canEdit && (
    <Button leftSection={<Plus size={16} />} onClick={adding.open}>
      Add CVEs
    </Button>
  );

  return (
    <Page
      title="Triage"
      about={`One item for each CVE that someone is working on. Scans resolve and reopen them.${stats?.overdue ? ` ${plural(stats.overdue, 'is', 'are')} overdue.` : ''}`}
      actions={
        stats?.total !== 0 && (
          <>
            <DownloadButton path={withQuery('/api/export/triage', filter)}>Export</DownloadButton>
            {add}
          </>
        )
      }
    >
      <AddDialog opened={isAdding} onClose={adding.close} />
      {stats?.total === 0 ? (
        <Panel>
          <Empty icon={Inbox} title="The queue is empty" action={add}>
            Add the CVEs of an import, or any that you want to follow. Each gets a priority and a deadline
            from its findings.
          </Empty>
        </Panel>
      ) : (
        <>
          <Group justify="space-between" gap="xs">
            <Group gap={4} role="group" aria-label="Show">
              {[undefined, ...STATES].map((state) => (
                <Button
                  key={state ?? 'all'}
                  size="xs"
                  px={10}
                  radius="xl"
                  variant={state === filter.state ? 'filled' : 'default'}
                  aria-pressed={state === filter.state}
                  onClick={() => url.set({ state })}
                >
                  {words(state ?? 'all')} {stats && count(stats[state ?? 'total'])}
                </Button>
              ))}
            </Group>
            <Group gap="xs">
              {filter.cve && <PageLink to="/triage">Show more than {filter.cve}</PageLink>}
              <ChoiceFilter
                name="priority"
                label="Priority"
                choices={{ '': 'Any priority', ...Object.fromEntries(BANDS.map((band) => [band, band])) }}
              />
              <TextFilter name="assignee" label="Assigned to" w={150} />
            </Group>
          </Group>
          <Loaded query={queue} rows={10}>
            {({ items, total }) => {
              const pager = <UrlPager total={total} size={PAGE_SIZE} loaded={!queue.isFetching} />;
              return items.length > 0 ? (
                <Queue items={items} shownState={filter.state} isPaused={isAdding} pager={pager} />
              ) : (
                <Panel flush>
                  <Empty title="Nothing here">Choose another state, priority or assignee above.</Empty>
                  {pager}
                </Panel>
              );
            }}
          </Loaded>
        </>
      )}
    </Page>
  );
}
