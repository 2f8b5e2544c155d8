import { Group } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageLink } from '../../shared/links';
import { Page } from '../../shared/page';
import { Empty } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { ChoiceFilter, TextFilter } from '../filters';
import { ComponentsTable } from './components-table';

export default function ComponentsPage(): ReactNode {
  const url = useUrlState();
  const checked = url.oneOf('checked', ['1', '0']);
  const filters = {
    q: url.get('q'),
    version: url.get('version'),
    cve: url.get('cve'),
    asset: url.get('asset'),
    checked: checked ? checked === '1' : undefined,
  };
  const isFiltered = Object.values(filters).some((value) => value !== undefined);
  return (
    <Page title="Components" about="Where you run a package or a product, and in which versions.">
      <Group gap="xs" role="search">
        <TextFilter
          name="q"
          label="Search"
          placeholder="Name, such as log4j"
          flex="3 1 220px"
          leftSection={<Search size={15} />}
        />
        <TextFilter name="version" label="Version" placeholder="Version, such as <2.17.1" flex="2 1 170px" />
        <TextFilter name="cve" label="CVE or advisory" />
        <TextFilter name="asset" label="Asset" />
        <ChoiceFilter
          name="checked"
          label="Checked"
          choices={{ '': 'Checked or not', 1: 'Checked', 0: 'Not checked' }}
        />
      </Group>
      <ComponentsTable
        filters={filters}
        page={url.page}
        onPage={(page) => url.set({ page })}
        onVersion={({ name, version }) => url.set({ q: name, version: version ?? '' })}
        empty={
          isFiltered ? (
            <Empty
              title="No listed component passes these filters"
              action={<PageLink to="/components">Clear the filters</PageLink>}
            >
              An asset that has no SBOM may still run it.
              {filters.cve &&
                ' Components that could not be checked, and CVEs that OSV does not cover, are not found here.'}
            </Empty>
          ) : (
            <Empty title="No components are known" action={<PageLink to="/import">Go to Import</PageLink>}>
              Import an SBOM in CycloneDX, SPDX or Syft’s JSON. Its packages are matched with advisories after
              every sync.
            </Empty>
          )
        }
      />
    </Page>
  );
}
