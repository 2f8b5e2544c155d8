import { Badge, Group, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { count } from '../../shared/format';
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

const API_ADVICE = /(Import it with confirm=1|POST \S+\/confirm) to close them\.$/;

/** The server tells programs how to close held findings; here there is a menu for it. */
export function warningsOf({ warnings }: Schemas['ImportSummary']): string[] {
  return warnings.map((warning) =>
    warning.replace(API_ADVICE, 'If the scan was complete, close them from its menu under Past imports.'),
  );
}

/** What an import does to the findings, informational ones included. */
export function Effects({ result }: { result: Schemas['ImportSummary'] }): ReactNode {
  const shown = EFFECTS.filter(([name]) => result[name] > 0 || name === 'new' || name === 'fixed');
  return (
    <Group gap={6}>
      {shown.map(([name, colour, meaning]) => (
        <Tooltip key={name} label={`${meaning} Informational ones count too.`}>
          <Badge color={result[name] > 0 ? colour : 'gray'}>
            {count(result[name])} {name === 'keptOpen' ? 'kept open' : name}
          </Badge>
        </Tooltip>
      ))}
    </Group>
  );
}
