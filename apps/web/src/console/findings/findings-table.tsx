import { Button } from '@mantine/core';
import { keepPreviousData, useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { paths } from '../../generated/local-app';
import { count } from '../../shared/format';
import { Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api, client } from '../api';
import { DataTable } from '../data-table';
import { BATCH_SIZE, BulkBar, useSelection } from '../selection';
import { useSession } from '../session';
import { FINDING_COLUMNS } from './finding-columns';
import { FindingDrawer } from './finding-drawer';
import { HandlingButtons } from './handling-buttons';

const PAGE_SIZE = 50;

interface FindingsTableProps {
  title?: string;
  filters: NonNullable<paths['/api/findings']['get']['parameters']['query']>;
  empty: ReactNode;
}

export function FindingsTable({ title, filters, empty }: FindingsTableProps): ReactNode {
  const url = useUrlState();
  const { can } = useSession();
  const selection = useSelection(filters);
  const query = { ...filters, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE };
  const list = api.useQuery(
    'get',
    '/api/findings',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  const selectable = Math.min(list.data?.total ?? 0, BATCH_SIZE);
  const widening = useMutation({
    mutationFn: () => client.GET('/api/findings', { params: { query: { ...filters, limit: BATCH_SIZE } } }),
    onSuccess: ({ data }) => selection.set(data?.findings.map(({ id }) => id) ?? [], true),
  });
  return (
    <>
      <Panel title={title} flush>
        <Loaded query={list} rows={12}>
          {({ total, findings }) =>
            total === 0 ? (
              empty
            ) : (
              <>
                <DataTable
                  label="Findings"
                  rows={findings}
                  columns={FINDING_COLUMNS}
                  stale={list.isPlaceholderData}
                  select={
                    can('triage')
                      ? {
                          selection,
                          idsOf: ({ id }) => [id],
                          nameOf: (row) => `${row.title} on ${row.asset}`,
                        }
                      : undefined
                  }
                />
                <UrlPager total={total} size={PAGE_SIZE} loaded={!list.isFetching} />
              </>
            )
          }
        </Loaded>
      </Panel>
      <BulkBar selection={selection} noun="finding">
        {selection.ids.length < selectable && (
          <Button size="xs" variant="subtle" loading={widening.isPending} onClick={() => widening.mutate()}>
            Select {selectable === list.data?.total ? 'all' : 'the first'} {count(selectable)}
          </Button>
        )}
        <HandlingButtons ids={selection.ids} state={filters.state} onDone={selection.clear} />
      </BulkBar>
      <FindingDrawer />
    </>
  );
}
