import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { count, plural } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { api } from '../api';
import { PathPicture } from './path-picture';

const MOST_DRAWN = 8;

export function AttackPaths({ id }: { id: number }): ReactNode {
  const view = api.useQuery('get', '/api/assets/{id}/paths', { params: { path: { id } } });
  return (
    <Panel
      title="Attack paths"
      hint="A way in, then a way up, derived from what each CVE requires and grants. Nothing was executed."
    >
      <Loaded query={view}>
        {({ total, paths, bestFix, unassessedCves }) => (
          <Stack gap="xs">
            {total > 0 && (
              <PathPicture paths={paths.slice(0, MOST_DRAWN)} fixedIds={bestFix?.findingIds ?? []} />
            )}
            {bestFix && (
              <Text size="sm">
                <Text span inherit fw={650} c="var(--good-text)">
                  One fix breaks {count(bestFix.pathsBroken)} of {plural(total, 'path')}
                </Text>{' '}
                (dashed): {bestFix.action}
              </Text>
            )}
            <Text size="xs" c="dimmed">
              {total === 0
                ? 'No path follows from its open CVEs, which does not make it safe.'
                : 'These are derived by rule, not tried.'}
              {total > MOST_DRAWN && ` The ${MOST_DRAWN} most dangerous are drawn.`}
              {unassessedCves > 0 &&
                ` Too little is known of ${plural(unassessedCves, 'CVE')} to place them.`}
            </Text>
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}
