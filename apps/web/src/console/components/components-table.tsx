import { Button, Group, Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { count, plural } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Panel } from '../../shared/page';
import { Pager } from '../../shared/pager';
import { Loaded } from '../../shared/states';
import { api, type Schemas, withQuery } from '../api';
import { AssetLink, Detail, When } from '../cells';
import { type Column, DataTable } from '../data-table';

type Component = Schemas['Component'];

const VERSIONS_SHOWN = 24;

const COLUMNS: Column<Component>[] = [
  {
    name: 'Component',
    wide: true,
    cell: ({ name, purl, cpe, path }) => (
      <>
        <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
          {name}
        </Text>
        <Detail>{[purl ?? cpe, path].filter(Boolean).join(' · ')}</Detail>
      </>
    ),
  },
  {
    name: 'Version',
    width: 170,
    cell: ({ version }) => (
      <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
        {version ?? 'Unknown'}
      </Text>
    ),
  },
  {
    name: 'Asset',
    width: '20%',
    cell: ({ assetId, asset, line, owner }) => (
      <>
        <AssetLink id={assetId} name={asset} />
        <Detail>{[line !== 'default' && line, owner].filter(Boolean).join(' · ')}</Detail>
      </>
    ),
  },
  { name: 'Advisories', width: '22%', cell: (component) => <Advisories component={component} /> },
  {
    name: 'Listed',
    width: 110,
    cell: ({ listedAt, source }) => (
      <>
        <When time={listedAt} />
        <Detail>{source === 'sbom' ? 'in an SBOM' : `by ${source}`}</Detail>
      </>
    ),
  },
];

interface ComponentsTableProps {
  title?: string;
  filters: { q?: string; version?: string; cve?: string; asset?: string; checked?: boolean };
  size?: number;
  page: number;
  onPage(page: number): void;
  onVersion?(chosen: Schemas['ComponentVersion']): void;
  /** With none, an empty list is not shown at all. */
  empty?: ReactNode;
  actions?: ReactNode;
}

export function ComponentsTable(props: ComponentsTableProps): ReactNode {
  const { title, filters, size = 50, page, empty, actions } = props;
  const query = { ...filters, limit: size, offset: (page - 1) * size };
  const list = api.useQuery(
    'get',
    '/api/components',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  if (!empty && !list.error && !list.data?.total) return null;
  return (
    <Panel title={title} actions={actions} flush>
      <Loaded query={list} rows={10}>
        {({ total, assets, notChecked, versions, components }) =>
          total === 0 ? (
            empty
          ) : (
            <>
              <Group gap={6} px="md" py="xs">
                <Text size="sm" w="100%">
                  {plural(total, 'component')}
                  {!title && ` on ${plural(assets, 'asset')}`}.
                  {notChecked > 0 && ` ${count(notChecked)} could not be checked against advisories.`}
                </Text>
                {versions.length <= VERSIONS_SHOWN &&
                  versions.map((one) => (
                    <Button
                      key={`${one.name} ${one.version}`}
                      size="compact-xs"
                      variant="default"
                      onClick={() => props.onVersion?.(one)}
                    >
                      {one.name} {one.version ?? '(unknown version)'} · {plural(one.assets, 'asset')}
                    </Button>
                  ))}
              </Group>
              <DataTable
                label="Components"
                rows={components}
                columns={COLUMNS.filter(({ name }) => !title || name !== 'Asset')}
                stale={list.isPlaceholderData}
              />
              <Pager
                total={total}
                size={size}
                page={page}
                onChange={(next) => props.onPage(next)}
                loaded={!list.isFetching}
              />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Advisories({ component }: { component: Component }): ReactNode {
  const { assetId, name, advisories, notCheckedBecause } = component;
  return (
    <>
      {advisories.length > 0 ? (
        <PageLink to={withQuery('/findings', { asset: assetId, q: name })}>
          {count(advisories.length)} {advisories.length === 1 ? 'advisory' : 'advisories'}
        </PageLink>
      ) : (
        <Text size="sm" c="dimmed">
          {notCheckedBecause ? 'Not checked' : 'None known'}
        </Text>
      )}
      <Detail lines={2}>
        {notCheckedBecause ? `Because ${notCheckedBecause}.` : advisories.slice(0, 20).join(', ')}
      </Detail>
    </>
  );
}
