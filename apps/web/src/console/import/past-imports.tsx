import { Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { count, day } from '../../shared/format';
import { Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Empty, Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { inPageWords } from '../../shared/wording';
import { api, type Schemas } from '../api';
import { Detail, When } from '../cells';
import { type Column, DataTable } from '../data-table';
import { Effects } from './effects';
import { ImportActions } from './import-actions';

const PAGE_SIZE = 20;

const COLUMNS: Column<Schemas['ImportSummary']>[] = [
  {
    name: 'Report',
    wide: true,
    cell: (past) => (
      <>
        <Text size="sm" fw={550} style={{ overflowWrap: 'anywhere' }}>
          {past.filename}
        </Text>
        <Detail>
          {[
            past.mapping ?? past.format,
            past.scope !== past.format && past.scope,
            past.scannedAt && `scanned ${day(past.scannedAt)}`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </Detail>
        {past.warnings.length > 0 && <Detail>{inPageWords(past.warnings.join(' '))}</Detail>}
      </>
    ),
  },
  { name: 'Findings', wide: true, width: '26%', cell: (result) => <Effects result={result} /> },
  { name: 'Assets', numeric: true, cell: ({ assets }) => count(assets) },
  { name: 'CVEs', numeric: true, cell: ({ uniqueCVEs }) => count(uniqueCVEs) },
  { name: 'Uploaded', cell: ({ uploadedAt }) => <When time={uploadedAt} /> },
  { name: 'Actions', width: 60, cell: (past) => <ImportActions key={past.id} past={past} /> },
];

export function PastImports(): ReactNode {
  const url = useUrlState();
  const query = { limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE };
  const list = api.useQuery(
    'get',
    '/api/scanner/imports',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Panel title="Past imports" flush>
      <Loaded query={list}>
        {({ total, imports }) =>
          total === 0 ? (
            <Empty title="Nothing has been imported yet">
              Each report will be listed here, with what it opened and closed.
            </Empty>
          ) : (
            <>
              <DataTable label="Past imports" rows={imports} columns={COLUMNS} />
              <UrlPager total={total} size={PAGE_SIZE} loaded={!list.isFetching} />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
