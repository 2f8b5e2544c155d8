import { Group, Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { BandBadge, BANDS } from '../../shared/band';
import { count, words } from '../../shared/format';
import { Page, Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api, type Schemas, withQuery } from '../api';
import { AssetLink, Detail, When } from '../cells';
import { type Column, DataTable } from '../data-table';
import { DownloadButton } from '../download-button';
import { ChoiceFilter, TextFilter } from '../filters';
import { NoMatch } from '../findings/no-match';
import { BulkBar, useSelection } from '../selection';
import { useSession } from '../session';
import { AssetEditor } from './asset-editor';
import { contextSummary } from './context-fields';
import { Heatmap } from './heatmap';

type Asset = Schemas['Asset'];

const PAGE_SIZE = 50;
const KINDS = ['host', 'image', 'site', 'project'] as const;
const KIND_CHOICES = { '': 'Any kind', ...Object.fromEntries(KINDS.map((kind) => [kind, words(kind)])) };

const COLUMNS: Column<Asset>[] = [
  { name: 'Risk', width: 110, cell: ({ band, riskScore }) => <BandBadge band={band} score={riskScore} /> },
  {
    name: 'Asset',
    wide: true,
    width: '30%',
    cell: ({ id, name, kind, addresses, os }) => (
      <>
        <AssetLink id={id} name={name} />
        <Detail>
          {[kind, ...addresses.filter((address) => address !== name), os].filter(Boolean).join(' · ')}
        </Detail>
      </>
    ),
  },
  {
    name: 'Owner and context',
    wide: true,
    cell: ({ owner, tags, context }) => (
      <>
        <Text size="sm" c={owner ? undefined : 'dimmed'} style={{ overflowWrap: 'anywhere' }}>
          {owner ?? 'No owner'}
        </Text>
        <Detail>{[tags.join(', '), contextSummary(context)].filter(Boolean).join(' · ')}</Detail>
      </>
    ),
  },
  ...BANDS.map((band): Column<Asset> => ({
    name: band,
    numeric: true,
    width: 64,
    cell: ({ bands, lastScanAt }) => (
      <Text span size="sm" c={bands[band] ? undefined : 'dimmed'} fw={bands[band] ? 600 : undefined}>
        {lastScanAt || bands[band] ? count(bands[band]) : '–'}
      </Text>
    ),
  })),
  {
    name: 'Scanned',
    width: 120,
    cell: ({ lastScanAt }) => (lastScanAt ? <When time={lastScanAt} /> : 'Never'),
  },
];

export default function AssetsPage(): ReactNode {
  const url = useUrlState();
  const { can } = useSession();
  const filters = {
    q: url.get('q'),
    team: url.get('team'),
    tag: url.get('tag'),
    kind: url.oneOf('kind', KINDS),
    state: url.oneOf('state', ['retired', 'all'] as const),
  };
  const selection = useSelection(filters);
  const query = { ...filters, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE };
  const list = api.useQuery(
    'get',
    '/api/assets',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Page
      title="Assets"
      about="Say who owns each and how exposed it is, and its findings are scored to match."
      actions={
        <DownloadButton path={withQuery('/api/export/assets', { ...filters, format: 'csv' })}>
          CSV
        </DownloadButton>
      }
    >
      <Group gap="xs" role="search">
        <TextFilter
          name="q"
          label="Search"
          placeholder="Name or address"
          flex="3 1 220px"
          leftSection={<Search size={15} />}
        />
        <ChoiceFilter name="kind" label="Kind" choices={KIND_CHOICES} />
        <ChoiceFilter name="state" label="State" choices={{ '': 'Active', retired: 'Retired', all: 'All' }} />
        <TextFilter name="team" label="Owner" suggests={['owners']} />
        <TextFilter name="tag" label="Tag" suggests={['tags']} />
      </Group>
      {!filters.q && !filters.kind && !filters.state && <Heatmap team={filters.team} tag={filters.tag} />}
      <Panel flush>
        <Loaded query={list} rows={10}>
          {({ total, assets }) =>
            total === 0 ? (
              <NoMatch filters={filters} nouns="assets" />
            ) : (
              <>
                <DataTable
                  label="Assets"
                  rows={assets}
                  columns={COLUMNS}
                  stale={list.isPlaceholderData}
                  select={
                    can('triage')
                      ? { selection, idsOf: ({ id }) => [id], nameOf: ({ name }) => name }
                      : undefined
                  }
                />
                <UrlPager total={total} size={PAGE_SIZE} loaded={!list.isFetching} />
              </>
            )
          }
        </Loaded>
      </Panel>
      <BulkBar selection={selection} noun="asset">
        <AssetEditor ids={selection.ids} onDone={selection.clear} />
      </BulkBar>
    </Page>
  );
}
