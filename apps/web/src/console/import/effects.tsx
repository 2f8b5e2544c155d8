import { Badge, Group, Text, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { count, plural } from '../../shared/format';
import type { Schemas } from '../api';

const EFFECTS = [
  ['new', 'brand', 'Findings that no earlier report showed.'],
  ['reopened', 'orange', 'Findings that had been fixed, and are back.'],
  ['fixed', 'green', 'Open findings that this report covers and no longer shows.'],
  [
    'held',
    'yellow',
    'So many would close at once that the scan may be faulty. They stay open until someone confirms.',
  ],
  ['keptOpen', 'yellow', 'Findings that this report no longer shows, but cannot prove fixed.'],
  ['unchanged', 'gray', 'Findings that were known already.'],
] as const;

type Effect = (typeof EFFECTS)[number][0];

/** Without informational findings, as everywhere else. An import of release 0.1.0 did not count them apart. */
export function countOf(result: Schemas['ImportSummary'], effect: Effect): number {
  const isSplit = effect !== 'held' && effect !== 'keptOpen';
  return result[effect] - (isSplit ? (result.informational?.[effect] ?? 0) : 0);
}

/** What an import does to the findings. */
export function Effects({ result }: { result: Schemas['ImportSummary'] }): ReactNode {
  const shown = EFFECTS.filter(([name]) => countOf(result, name) > 0 || name === 'new' || name === 'fixed');
  const informational = Object.entries(result.informational ?? {}).filter(([, amount]) => amount > 0);
  return (
    <Group gap={6}>
      {shown.map(([name, colour, meaning]) => (
        <Tooltip
          key={name}
          label={result.informational ? meaning : `${meaning} Informational ones count too.`}
        >
          <Badge color={countOf(result, name) > 0 ? colour : 'gray'}>
            {count(countOf(result, name))} {name === 'keptOpen' ? 'kept open' : name}
          </Badge>
        </Tooltip>
      ))}
      {result.components > 0 && (
        <Text size="xs" c="dimmed">
          {plural(result.components, 'component')}
          {result.notChecked > 0 && `, ${count(result.notChecked)} not checked`}
        </Text>
      )}
      {informational.length > 0 && (
        <Tooltip label="They have no rating above informational and no CVE, so they have no deadline and no figure counts them.">
          <Text size="xs" c="dimmed">
            Informational: {informational.map(([name, amount]) => `${count(amount)} ${name}`).join(', ')}
          </Text>
        </Tooltip>
      )}
    </Group>
  );
}
