import { Button, Text } from '@mantine/core';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { count, plural, words } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Loaded } from '../../shared/states';
import { Note, Status, type Tone } from '../../shared/status';
import { WithCode } from '../../shared/with-code';
import { api, type Schemas } from '../api';
import { When } from '../cells';
import { useSession } from '../session';

type Job = Schemas['SyncJob'];

const JOBS: [id: keyof Schemas['SyncJobs'], name: string][] = [
  ['daily', 'Every feed'],
  ['fresh', 'KEV and the latest records'],
  ['deepEnrichment', 'Gaps in single records'],
  ['files', 'From files or a bundle'],
];

const when = (time: string | null, otherwise: string): ReactNode => (time ? <When time={time} /> : otherwise);

export function Feeds(): ReactNode {
  const query = api.useQuery('get', '/api/sync/status', undefined, {
    refetchInterval: ({ state }) => (state.data?.running ? 1500 : 15_000),
  });
  const sync = api.useMutation('post', '/api/sync/trigger');
  const canSync = useSession().can('admin');
  return (
    <Loaded query={query} rows={8}>
      {({ feeds, jobs, intel, running }) => (
        <>
          <Panel
            flush
            title="Syncs"
            actions={
              canSync && (
                <Button
                  size="xs"
                  leftSection={<RefreshCw size={14} />}
                  disabled={running}
                  loading={sync.isPending}
                  onClick={() => sync.mutate({})}
                >
                  {running ? 'Syncing' : 'Sync now'}
                </Button>
              )
            }
          >
            <Rows
              label="Syncs"
              rows={JOBS.map(([id, name]) => ({ ...jobs[id], name }))}
              keyOf={({ name }) => name}
              columns={[
                ['Fetches', ({ name }) => name],
                ['State', (job) => <JobState {...job} />],
                [
                  'Last ended',
                  ({ finishedAt, status }) => when(finishedAt, status === 'running' ? 'Not yet' : 'Never'),
                ],
                ['Next', ({ nextRunAt }) => when(nextRunAt, 'Not scheduled')],
              ]}
            />
          </Panel>
          <Panel
            flush
            title="Feeds"
            hint="When a feed fails, its earlier data is kept."
            actions={intel.asOf && <Note>Scores are as of {intel.asOf}</Note>}
          >
            <Rows
              label="Feeds"
              rows={feeds}
              keyOf={({ feed }) => feed}
              columns={[
                [
                  'Feed',
                  ({ feed, name, modelVersion, attemptedAt }) => (
                    <>
                      {name}
                      <Note>{modelVersion && `Model ${modelVersion}`}</Note>
                      {feed === 'vulncheck' && !attemptedAt && (
                        <Note>
                          <WithCode>Needs your own token in `VULNCHECK_API_TOKEN`</WithCode>
                        </Note>
                      )}
                    </>
                  ),
                ],
                ['State', (feed) => <FeedState {...feed} />],
                ['Data from', ({ dataDate, succeededAt }) => dataDate ?? (succeededAt && 'Undated')],
                ['Last loaded', ({ succeededAt }) => when(succeededAt, 'Never')],
                ['Entries', ({ entries }) => entries !== null && count(entries), 'right'],
              ]}
            />
          </Panel>
        </>
      )}
    </Loaded>
  );
}

function JobState({ status, progress, error, changed, finishedAt }: Job): ReactNode {
  const tone: Tone = status === 'running' ? 'waiting' : error ? 'bad' : finishedAt ? 'good' : 'none';
  const outcome = changed === null ? null : `${plural(changed, 'CVE')} added or changed`;
  return (
    <>
      <Status tone={tone}>{words(status)}</Status>
      <Text size="xs" c="dimmed" maw={480}>
        <WithCode>{status === 'running' ? progress : (error ?? outcome)}</WithCode>
      </Text>
    </>
  );
}

function FeedState({ error, succeededAt }: Schemas['Feed']): ReactNode {
  if (!error)
    return <Status tone={succeededAt ? 'good' : 'none'}>{succeededAt ? 'Loaded' : 'Not loaded'}</Status>;
  return (
    <>
      <Status tone="bad">Failed</Status>
      <Text size="xs" c="dimmed" maw={480}>
        {error}
      </Text>
    </>
  );
}
