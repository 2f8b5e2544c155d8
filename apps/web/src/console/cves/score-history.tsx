import { Badge, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { percent } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { api } from '../api';
import { ShortList } from '../short-list';

export function ScoreHistory({ id }: { id: string }): ReactNode {
  const history = api.useQuery('get', '/api/cves/{id}/history', { params: { path: { id } } });
  return (
    <Panel
      title="History"
      hint="The baseline on each day that it changed, within the last year and since this server first synced. It leaves out VulnCheck KEV and what your team entered or marked."
    >
      <Loaded query={history} rows={2}>
        {({ days }) => (
          <ShortList items={days.toReversed()} empty="It has not changed in the last year.">
            {({ day, band, score, epss, isKev, trisVersion, trisVersionChanged }) => (
              <Group gap="sm" style={{ rowGap: 0 }}>
                <Text size="sm">{day}</Text>
                <BandBadge band={band} score={score} />
                <Text size="xs" c="dimmed">
                  EPSS {percent(epss)}
                  {isKev && ' · in KEV'}
                  {!trisVersionChanged && ` · TRIS ${trisVersion}`}
                </Text>
                {trisVersionChanged && <Badge color="yellow">New formula: TRIS {trisVersion}</Badge>}
              </Group>
            )}
          </ShortList>
        )}
      </Loaded>
    </Panel>
  );
}
