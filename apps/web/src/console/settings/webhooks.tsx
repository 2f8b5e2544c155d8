import { Button, Drawer, Group, Modal, Switch } from '@mantine/core';
import { Plus, Webhook as WebhookIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { ShownOnce } from '../../shared/copyable';
import { plural } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { useDrawer } from '../../shared/url-state';
import { api, client } from '../api';
import { Digests } from './digests';
import { TicketRules } from './ticket-rules';
import { KINDS, type Webhook, WebhookForm } from './webhook-form';
import { DeliveryState, WebhookLog } from './webhook-log';

export function Webhooks(): ReactNode {
  const query = api.useQuery('get', '/api/webhooks');
  const [editing, setEditing] = useState<{ held?: Webhook } | null>(null);
  const log = useDrawer('log');
  const logged = query.data?.webhooks.find(({ id }) => String(id) === log.value);
  const [secret, setSecret] = useState<string>();
  return (
    <>
      {secret && (
        <ShownOnce
          title="The webhook’s signing secret"
          secret={secret}
          onClose={() => setSecret(undefined)}
        />
      )}
      <Panel
        flush
        title="Webhooks"
        actions={
          <Button size="xs" leftSection={<Plus size={14} />} onClick={() => setEditing({})}>
            Add webhook
          </Button>
        }
      >
        <Loaded query={query}>
          {({ webhooks }) =>
            webhooks.length === 0 ? (
              <Empty icon={WebhookIcon} title="No webhook yet">
                Add one to hear of urgent findings and missed deadlines in Slack, Teams or Discord, or to get
                tickets in Jira, GitHub or ServiceNow.
              </Empty>
            ) : (
              <Rows
                label="Webhooks"
                minWidth={860}
                rows={webhooks}
                keyOf={({ id }) => id}
                columns={[
                  ['On', (hook) => <OnOff {...hook} />],
                  [
                    'Name',
                    ({ name, type, url }) => (
                      <>
                        {name}
                        <Note>
                          {KINDS[type].name} · {url ?? 'Enter its URL again'}
                        </Note>
                      </>
                    ),
                  ],
                  [
                    'Hears of',
                    ({ events, owner }) => (
                      <>
                        {plural(events.length, 'event')}
                        <Note>{owner ?? 'All owners'}</Note>
                      </>
                    ),
                  ],
                  [
                    'Last delivery',
                    ({ lastDelivery }) => (
                      <div role="status">
                        {lastDelivery ? <DeliveryState {...lastDelivery} /> : <Note>None yet</Note>}
                      </div>
                    ),
                  ],
                  [
                    'Actions',
                    (hook) => (
                      <Actions
                        hook={hook}
                        onEdit={() => setEditing({ held: hook })}
                        onLog={() => log.open(hook.id)}
                      />
                    ),
                    'right',
                  ],
                ]}
              />
            )
          }
        </Loaded>
      </Panel>
      {query.data && <TicketRules webhooks={query.data.webhooks} />}
      {query.data && <Digests webhooks={query.data.webhooks} />}
      {editing && (
        <Modal
          opened
          onClose={() => setEditing(null)}
          title={<b>{editing.held?.name ?? 'New webhook'}</b>}
          size="lg"
        >
          <WebhookForm
            held={editing.held}
            onSaved={(saved) => {
              setSecret(saved?.secret);
              setEditing(null);
            }}
          />
        </Modal>
      )}
      <Drawer
        opened={logged !== undefined}
        onClose={log.close}
        title={<b>Sent to {logged?.name}</b>}
        size="xl"
      >
        {logged && <WebhookLog id={logged.id} />}
      </Drawer>
    </>
  );
}

function OnOff({ id, name, enabled }: Webhook): ReactNode {
  const { mutate } = api.useMutation('post', '/api/webhooks/{id}');
  return (
    <Switch
      aria-label={`${name} is on`}
      checked={enabled}
      onChange={() => mutate({ params: { path: { id } }, body: { enabled: !enabled } })}
    />
  );
}

function Actions({ hook, onEdit, onLog }: { hook: Webhook; onEdit(): void; onLog(): void }): ReactNode {
  const params = { path: { id: hook.id } };
  const test = api.useMutation('post', '/api/webhooks/{id}/test');
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap" miw="max-content">
      <Button
        size="compact-sm"
        variant="default"
        loading={test.isPending}
        onClick={() => test.mutate({ params })}
      >
        Send a test
      </Button>
      <Button size="compact-sm" variant="default" onClick={onLog}>
        Log
      </Button>
      <Button size="compact-sm" variant="default" onClick={onEdit}>
        Edit
      </Button>
      <AskFirst
        action="Delete"
        question={`Delete ${hook.name}?`}
        onConfirm={() => client.DELETE('/api/webhooks/{id}', { params })}
      >
        Its log, rules and digests go with it, and its tickets are no longer followed. To pause it instead,
        switch it off.
      </AskFirst>
    </Group>
  );
}
