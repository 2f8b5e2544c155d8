import { Button, Group } from '@mantine/core';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Band, BANDS } from '../../shared/band';
import { useUrlState } from '../../shared/url-state';
import { ChoiceFilter, TextFilter } from '../filters';

export interface OpenFilters {
  q?: string;
  band?: Band;
  asset?: string;
  owner?: string;
  tag?: string;
  cve?: string;
  kev?: boolean;
  dueBefore?: string;
}

const BAND_CHOICES = { '': 'Any band', ...Object.fromEntries(BANDS.map((band) => [band, band])) };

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
    tag: get('tag'),
    cve: get('cve'),
    kev: get('kev') ? true : undefined,
    dueBefore: get('overdue') && now,
  };
}

export function FindingFilters({ children }: { children?: ReactNode }): ReactNode {
  const cve = useUrlState().get('cve');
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
      <TextFilter name="asset" label="Asset" />
      <TextFilter name="owner" label="Owner" />
      <TextFilter name="tag" label="Tag" />
      <Toggle name="kev">In KEV</Toggle>
      <Toggle name="overdue">Overdue</Toggle>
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
