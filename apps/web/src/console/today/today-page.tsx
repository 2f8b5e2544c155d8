import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { BandBadge, BANDS } from '../../shared/band';
import { Page, Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { api } from '../api';

export default function TodayPage(): ReactNode {
  const summary = api.useQuery('get', '/api/metrics/summary');
  return (
    <Page title="Today">
      <Panel title="Open findings">
        <Loaded query={summary}>
          {({ distribution }) => (
            <Group>
              {BANDS.map((band) => (
                <BandBadge key={band} band={band} score={distribution[band]} />
              ))}
            </Group>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
