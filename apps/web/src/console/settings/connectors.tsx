import { Anchor, Button, Drawer, Group, Modal, Text } from '@mantine/core';
import { Plug, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { relative } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { useDrawer } from '../../shared/url-state';
import { inPageWords } from '../../shared/wording';
import { api, client } from '../api';
import { type Connector, ConnectorForm, SCHEDULES, SERVICES } from './connector-form';
import { ConnectorRuns, RunResult } from './connector-runs';

export function Connectors(): ReactNode {
  const query = api.useQuery('get', '/api/connectors', {}, { refetchInterval: 5000 });
  const [editing, setEditing] = useState<{ held?: Connector } | null>(null);
  const runs = useDrawer('runs');
  const opened = query.data?.connectors.find(({ id }) => String(id) === runs.value);
  return (
    <>
      <Panel
        flush
        title="Connectors"
        actions={
          <Button size="xs" leftSection={<Plus size={14} />} onClick={() => setEditing({})}>
            Add connector
          </Button>
        }
      >
        <Loaded query={query}>
          {({ connectors }) =>
            connectors.length === 0 ? (
              <Empty icon={Plug} title="No connector yet">
                Add one to pull findings on a schedule from Nessus, Tenable, Qualys, Defender or GitHub.
              </Empty>
            ) : (
              <Rows
                label="Connectors"
                minWidth={860}
                rows={connectors}
                keyOf={({ id }) => id}
                columns={[
                  [
                    'Name',
                    ({ name, type, url, hasCredentials }) => (
                      <>
                        {name}
                        <Note>
                          {SERVICES[type].name} · {hasCredentials ? url : 'Enter its credentials again'}
                        </Note>
                      </>
                    ),
                  ],
                  [
                    'Schedule',
                    ({ schedule, nextRunAt }) => (
                      <>
                        {SCHEDULES[schedule] ?? schedule}
                        <Note>{nextRunAt && `Next ${relative(nextRunAt)}`}</Note>
                      </>
                    ),
                  ],
                  [
                    'Last run',
                    ({ id, lastRun }) => (
                      <div role="status">
                        {lastRun && <RunResult {...lastRun} />}
                        <Note>
                          {lastRun ? `${relative(lastRun.startedAt)} · ` : 'None yet'}
                          {lastRun && (
                            <Anchor
                              component="button"
                              inherit
                              underline="always"
                              onClick={() => runs.open(id)}
                            >
                              All runs
                            </Anchor>
                          )}
                        </Note>
                      </div>
                    ),
                  ],
                  [
                    'Actions',
                    (one) => <Actions connector={one} onEdit={() => setEditing({ held: one })} />,
                    'right',
                  ],
                ]}
              />
            )
          }
        </Loaded>
      </Panel>
      {editing && (
        <Modal
          opened
          onClose={() => setEditing(null)}
          title={<b>{editing.held?.name ?? 'New connector'}</b>}
          size="lg"
        >
          <ConnectorForm held={editing.held} onSaved={() => setEditing(null)} />
        </Modal>
      )}
      <Drawer
        opened={opened !== undefined}
        onClose={runs.close}
        title={<b>Runs of {opened?.name}</b>}
        size="xl"
      >
        {opened && <ConnectorRuns id={opened.id} />}
      </Drawer>
    </>
  );
}

function Actions({ connector, onEdit }: { connector: Connector; onEdit(): void }): ReactNode {
  const params = { path: { id: connector.id } };
  const test = api.useMutation('post', '/api/connectors/{id}/test');
  const run = api.useMutation('post', '/api/connectors/{id}/run');
  const style = { size: 'compact-sm', variant: 'default' };
  return (
    <>
      <Group gap={6} justify="flex-end" wrap="nowrap" miw="max-content">
        <Button {...style} loading={test.isPending} onClick={() => test.mutate({ params })}>
          Test
        </Button>
        <Button
          {...style}
          loading={run.isPending || connector.lastRun?.status === 'running'}
          onClick={() => {
            test.reset();
            run.mutate({ params });
          }}
        >
          Run now
        </Button>
        <Button
          {...style}
          onClick={() => {
            test.reset();
            onEdit();
          }}
        >
          Edit
        </Button>
        <AskFirst
          action="Delete"
          question={`Delete ${connector.name}?`}
          onConfirm={() => client.DELETE('/api/connectors/{id}', { params })}
        >
          Its imports and findings stay. To pause it instead, set its schedule to “Only when asked”.
        </AskFirst>
      </Group>
      <Text role="status" size="xs" mt={4} ml="auto" maw={360}>
        {test.data &&
          (test.data.error ? `The test failed. ${inPageWords(test.data.error)}` : 'The test passed.')}
      </Text>
    </>
  );
}
