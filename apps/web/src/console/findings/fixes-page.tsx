import { Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { plural, someOf } from '../../shared/format';
import { Hint, Page, Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api, type Schemas } from '../api';
import { CveLink, Deadline, Detail } from '../cells';
import { type Column, DataTable } from '../data-table';
import { ExportButtons } from '../download-button';
import { BulkBar, useSelection } from '../selection';
import { useSession } from '../session';
import { FindingDrawer } from './finding-drawer';
import { FindingFilters, useOpenFilters } from './finding-filters';
import { FixTitle, RISK_HINT, RiskShare } from './fix-parts';
import { HandlingButtons } from './handling-buttons';
import { NoMatch } from './no-match';

const PAGE_SIZE = 25;

const COLUMNS: Column<Schemas['Fix']>[] = [
  { name: 'Worst score', width: 110, cell: ({ band, score }) => <BandBadge band={band} score={score} /> },
  { name: 'Do this', wide: true, cell: (fix) => <FixTitle fix={fix} /> },
  {
    name: 'For',
    width: '24%',
    wide: true,
    cell: ({ title, worstCve, cveIds, why }) => (
      <>
        {worstCve && (
          <Text size="xs">
            <b>
              <CveLink id={worstCve} />
            </b>{' '}
            {cveIds.length > 1 && `+${cveIds.length - 1}`}
          </Text>
        )}
        <Detail>{title}</Detail>
        {why && <Detail>{why}</Detail>}
      </>
    ),
  },
  { name: 'Removes', width: 120, cell: (fix) => <RiskShare fix={fix} /> },
  {
    name: 'Status',
    width: 140,
    cell: ({ dueAt, owners }) => (
      <>
        <Deadline dueAt={dueAt} rule="The earliest of its findings’ deadlines." />
        <Detail>{someOf(owners) || 'Unassigned'}</Detail>
      </>
    ),
  },
];

export default function FixesPage(): ReactNode {
  const url = useUrlState();
  const { can } = useSession();
  const filters = useOpenFilters();
  const selection = useSelection(filters);
  const query = { ...filters, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE };
  const plan = api.useQuery(
    'get',
    '/api/fixes',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  const withoutFix = plan.data?.withoutFix
    ? ` No fix is known for ${plural(plan.data.withoutFix, 'other finding')}.`
    : '';
  return (
    <Page
      title="Fix plan"
      actions={<ExportButtons dataset="fixes" filters={filters} />}
      about={
        <>
          Open findings, grouped by the one action that closes them.{withoutFix} <Hint>{RISK_HINT}</Hint>
        </>
      }
    >
      <FindingFilters />
      <Panel flush>
        <Loaded query={plan} rows={12}>
          {({ total, fixes }) =>
            total === 0 ? (
              <NoMatch filters={filters} nouns="fixes" />
            ) : (
              <>
                <DataTable
                  label="Fixes"
                  rows={fixes}
                  columns={COLUMNS}
                  stale={plan.isPlaceholderData}
                  select={
                    can('triage')
                      ? { selection, idsOf: (fix) => fix.findingIds, nameOf: (fix) => fix.action }
                      : undefined
                  }
                />
                <UrlPager total={total} size={PAGE_SIZE} loaded={!plan.isFetching} />
              </>
            )
          }
        </Loaded>
      </Panel>
      <BulkBar selection={selection} noun="finding">
        <HandlingButtons ids={selection.ids} onDone={selection.clear} />
      </BulkBar>
      <FindingDrawer />
    </Page>
  );
}
