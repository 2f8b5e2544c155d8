import { Badge, Group, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api';

const SIGNALS = [
  ['isKev', 'KEV', 'red', 'CISA lists it as exploited in the wild.'],
  ['ransomwareSignal', 'Ransomware', 'red', 'A source reports its use by ransomware.'],
  ['hasPublicPoc', 'Exploit', 'orange', 'A source lists a public exploit.'],
  ['wormable', 'Wormable', 'gray', 'Derived by rule from its record, not observed.'],
] as const;

export function Signals({ cve }: { cve: Schemas['CveRow'] }): ReactNode {
  return (
    <Group gap={4}>
      {cve.status === 'rejected' && <Badge color="gray">Rejected</Badge>}
      {cve.exploitedReports.map(({ source, dateAdded }) => (
        <Tooltip key={source} label={`Exploited since ${dateAdded}, according to ${source}.`}>
          <Badge color="red">{source === 'your team' ? 'Marked exploited' : source}</Badge>
        </Tooltip>
      ))}
      {SIGNALS.filter(([field]) => cve[field]).map(([field, name, colour, meaning]) => (
        <Tooltip key={field} label={meaning}>
          <Badge color={colour}>{name}</Badge>
        </Tooltip>
      ))}
    </Group>
  );
}
