import { Alert, Group } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { Search, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { day, percent, words } from '../../shared/format';
import { Page, Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Empty, Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api, type Schemas, withQuery } from '../api';
import { CveLink, Detail } from '../cells';
import { type Column, DataTable } from '../data-table';
import { DownloadButton } from '../download-button';
import { ChoiceFilter, TextFilter } from '../filters';
import { CVE_ID } from '../search-box';
import { useSession } from '../session';
import { Signals } from './signals';

const PAGE_SIZE = 50;
const SEVERITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'] as const;
const SEVERITY_CHOICES = {
  '': 'Any CVSS rating',
  ...Object.fromEntries(SEVERITIES.map((name) => [name, words(name.toLowerCase())])),
};

const COLUMNS: Column<Schemas['CveRow']>[] = [
  {
    name: 'Baseline',
    width: 110,
    cell: ({ band, remedioScore }) => <BandBadge band={band} score={remedioScore} />,
  },
  {
    name: 'CVE',
    wide: true,
    cell: ({ id, title }) => (
      <>
        <b>
          <CveLink id={id} />
        </b>
        <Detail>{title}</Detail>
      </>
    ),
  },
  { name: 'Signals', width: 320, wide: true, cell: (cve) => <Signals cve={cve} /> },
  { name: 'CVSS', numeric: true, cell: ({ cvssScore }) => cvssScore?.toFixed(1) ?? 'unknown' },
  { name: 'EPSS', numeric: true, cell: ({ epssScore }) => percent(epssScore) },
  { name: 'Published', numeric: true, width: 116, cell: ({ publishedAt }) => day(publishedAt) },
];

export default function CvesPage(): ReactNode {
  const url = useUrlState();
  const q = url.get('q')?.trim() || undefined;
  const filters = { q, severity: url.oneOf('severity', SEVERITIES) };
  const sort = url.oneOf('sort', ['published', 'cvss'] as const) ?? (q ? 'relevance' : 'remedio');
  const list = api.useQuery(
    'get',
    '/api/cves/browse',
    { params: { query: { ...filters, sort, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE } } },
    { placeholderData: keepPreviousData },
  );
  const exporting = (
    <DownloadButton
      disabled={useSession().licence === 'free'}
      path={withQuery('/api/export/cves', { ...filters, format: 'csv' })}
    >
      CSV
    </DownloadButton>
  );
  return (
    <Page
      title="CVEs"
      about="The whole catalog, scored before any asset’s context is counted."
      actions={exporting}
    >
      <Group gap="xs" role="search">
        <TextFilter
          name="q"
          label="Search"
          placeholder="An id, product or nickname, such as log4shell"
          flex="1 1 260px"
          leftSection={<Search size={15} />}
        />
        <ChoiceFilter name="severity" label="CVSS rating" choices={SEVERITY_CHOICES} />
        <ChoiceFilter
          name="sort"
          label="Order"
          choices={{ '': q ? 'Best match' : 'Highest score', published: 'Newest', cvss: 'Highest CVSS' }}
        />
      </Group>
      {list.data?.exactMatch === false && list.data.total > 0 && !list.isPlaceholderData && (
        <Alert color="yellow" role="status" py="xs">
          No exact match. No CVE here has “{q}” as its id or name, so these may be about something else.
        </Alert>
      )}
      <Panel flush>
        <Loaded query={list} rows={12}>
          {({ total, cves }) =>
            total === 0 ? (
              <Empty icon={SearchX} title="No CVE in the catalog matches">
                {q && CVE_ID.test(q) ? (
                  <>
                    Open <CveLink id={q.toUpperCase()} /> to ask NVD for it.
                  </>
                ) : q ? (
                  'Every word must occur, so try fewer.'
                ) : (
                  'The catalog fills as the feeds are fetched.'
                )}
              </Empty>
            ) : (
              <>
                <DataTable label="CVEs" rows={cves} columns={COLUMNS} stale={list.isPlaceholderData} />
                <UrlPager total={total} size={PAGE_SIZE} />
              </>
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}
