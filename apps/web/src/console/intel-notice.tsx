import { Alert, Anchor, Button, Group, Loader, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'react-router';
import { queryClient } from '../shared/mount';
import { WithCode } from '../shared/with-code';
import { api, type Schemas } from './api';
import { useSession } from './session';

/** A feed that is in use is tried daily, so an older failure is that of one that has been turned off. */
const FAILURE_SHOWN_MS = 2 * 86_400_000;

export function useSyncState(): Schemas['SyncState'] | undefined {
  return api.useQuery('get', '/api/sync/status', undefined, {
    refetchInterval: ({ state }) => (state.data?.running ? 2000 : 60_000),
  }).data;
}

/** Says on every page when scores rest on missing or old intelligence, when a feed is failing, and how the first sync is going. */
export function IntelNotice(): ReactNode {
  const sync = useSyncState();
  const health = api.useQuery('get', '/health', undefined, { staleTime: Infinity }).data;
  const trigger = api.useMutation('post', '/api/sync/trigger');
  const { can } = useSession();
  const running = sync?.running;
  // A finished sync may have moved any score on screen.
  useEffect(() => (running ? () => void queryClient.invalidateQueries() : undefined), [running]);

  if (!sync || !health || health.sampleData) return null;
  const { stale, empty, warning } = sync.intel;
  const jobs = Object.values(sync.jobs);
  if (
    running &&
    (stale || empty || sync.feeds.some(({ feed, succeededAt }) => feed === 'nvd' && !succeededAt))
  ) {
    return (
      <Alert mb="md" py={8} role="status" icon={<Loader size={16} />}>
        <b>Fetching the feeds.</b> Scores will change as they arrive.{' '}
        {jobs.find(({ status }) => status === 'running')?.progress}
      </Alert>
    );
  }
  if (!stale && !empty) return <FailingFeeds feeds={sync.feeds} />;
  return (
    <Alert mb="md" py={8} color="yellow" icon={<TriangleAlert size={18} />}>
      <Group justify="space-between" gap="xs">
        <Text size="sm" flex="1 1 260px">
          <WithCode>{warning}</WithCode> {jobs.find(({ error }) => error)?.error}
        </Text>
        {can('admin') && !health.offline && (
          <Button
            size="compact-sm"
            variant="default"
            loading={trigger.isPending}
            onClick={() => trigger.mutate({})}
          >
            Sync now
          </Button>
        )}
      </Group>
    </Alert>
  );
}

function FailingFeeds({ feeds }: { feeds: Schemas['Feed'][] }): ReactNode {
  const names = feeds
    .filter(
      ({ error, attemptedAt }) => error && Date.now() - Date.parse(attemptedAt ?? '') < FAILURE_SHOWN_MS,
    )
    .map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    <Alert mb="md" py={8} color="yellow" role="status" icon={<TriangleAlert size={18} />}>
      <b>{new Intl.ListFormat('en-GB').format(names)} could not be updated.</b> Scores use what was loaded
      before.{' '}
      <Anchor component={Link} to="/settings/feeds" inherit underline="always">
        See why
      </Anchor>
    </Alert>
  );
}
