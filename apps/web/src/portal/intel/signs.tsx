import { Badge, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api';

export function Signs({ cve }: { cve: Schemas['Cve'] }): ReactNode {
  return (
    <Group gap={4} wrap="nowrap">
      {cve.is_kev === 1 && (
        <Badge
          color="red"
          miw="max-content"
          title={`CISA has listed it as exploited since ${cve.kev_date_added}`}
        >
          KEV
        </Badge>
      )}
      {cve.exploited_reports?.map(({ source, date_added }) => (
        <Badge
          key={source}
          color="red"
          miw="max-content"
          title={`${source} has listed it as exploited since ${date_added}`}
        >
          {source}
        </Badge>
      ))}
      {cve.has_public_poc === 1 && (
        <Badge color="orange" miw="max-content" title="A public exploit is known">
          Exploit
        </Badge>
      )}
    </Group>
  );
}
