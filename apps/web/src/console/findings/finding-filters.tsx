import { Button, Group } from '@mantine/core';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Band, BANDS } from '../../shared/band';
import { words } from '../../shared/format';
import { useUrlState } from '../../shared/url-state';
import { api, type Schemas } from '../api';
import { ChoiceFilter, TextFilter } from '../filters';

export interface OpenFilters {
  q?: string;
  band?: Band;
  asset?: string;
  owner?: string;
  team?: string;
  assignee?: string;
  unowned?: boolean;
  severity?: Schemas['Finding']['severity'];
  scanner?: Schemas['ScannerFormat']['id'];
  fixable?: boolean;
  tag?: string;
  cve?: string;
  kev?: boolean;
  dueBefore?: string;
}

const BAND_CHOICES = { '': 'Any band', ...Object.fromEntries(BANDS.map((band) => [band, band])) };

const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info', 'unknown'] as const;
const SEVERITY_CHOICES = {
  '': 'Any rating',
  ...Object.fromEntries(SEVERITIES.map((severity) => [severity, words(severity)])),
  info: 'Informational',
  unknown: 'Not rated',
};
const FIX_CHOICES = { '': 'With or without a fix', yes: 'Has a fix', no: 'No fix is known' };

/** When the page was opened. A time that moved would make a new query of every render. */
export function useNow(): string {
  return useState(() => new Date().toISOString())[0];
}

/** Those that the findings and the fix plan share. */
export function useOpenFilters(): OpenFilters {
  const { get, oneOf } = useUrlState();
  const now = useNow();
  return {
    q: get('q'),
    band: oneOf('band', BANDS),
    asset: get('asset'),
    owner: get('owner'),
    team: get('team'),
    assignee: get('assignee'),
    unowned: get('unowned') ? true : undefined,
    severity: oneOf('severity', SEVERITIES),
    scanner: get('scanner') as OpenFilters['scanner'],
    fixable: get('fixable') ? get('fixable') === 'yes' : undefined,
    tag: get('tag'),
    cve: get('cve'),
    kev: get('kev') ? true : undefined,
    dueBefore: get('overdue') && now,
  };
}

export function FindingFilters({ children }: { children?: ReactNode }): ReactNode {
  const { get } = useUrlState();
  const [cve, owner] = [get('cve'), get('owner')];
  const formats =
    api.useQuery('get', '/api/scanner/formats', undefined, { staleTime: Infinity }).data?.formats ?? [];
  const scanners = {
    '': 'Any scanner',
    sbom: 'Matched components',
    manual: 'Entered by hand',
    ...Object.fromEntries(
      formats.flatMap(({ id, name }) => (id === 'spdx' || id === 'syft' ? [] : [[id, name] as const])),
    ),
  };
  return (
    <Group gap="xs" role="search">
      <TextFilter
        name="q"
        label="Search"
        placeholder="Title, CVE, asset or package"
        flex="3 1 220px"
        leftSection={<Search size={15} />}
      />
      <ChoiceFilter name="band" label="Band" choices={BAND_CHOICES} />
      {children}
      <ChoiceFilter name="severity" label="Scanner’s rating" choices={SEVERITY_CHOICES} />
      <ChoiceFilter name="scanner" label="Scanner" choices={scanners} />
      <ChoiceFilter name="fixable" label="Fix" choices={FIX_CHOICES} />
      <TextFilter name="asset" label="Asset" />
      <TextFilter name="team" label="Owner" suggests={['owners']} />
      <TextFilter name="assignee" label="Assignee" suggests={['assignees', 'owners']} />
      <TextFilter name="tag" label="Tag" suggests={['tags']} />
      <Toggle name="unowned">No owner</Toggle>
      <Toggle name="kev">In KEV</Toggle>
      <Toggle name="overdue">Overdue</Toggle>
      {owner && <Toggle name="owner">{`With ${owner}`}</Toggle>}
      {cve && <Toggle name="cve">{cve}</Toggle>}
    </Group>
  );
}

export function Toggle({ name, children }: { name: string; children: string }): ReactNode {
  const url = useUrlState();
  const isOn = url.get(name) !== undefined;
  return (
    <Button
      variant={isOn ? 'filled' : 'default'}
      px="sm"
      fw={500}
      aria-pressed={isOn}
      onClick={() => url.set({ [name]: isOn ? null : 1 })}
    >
      {children}
    </Button>
  );
}
