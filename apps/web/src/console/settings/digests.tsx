import { Button, Code, Group, Modal, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { Mail, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { FormDialog } from '../../shared/form-dialog';
import { dayAndTime, relative, words } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note, Status } from '../../shared/status';
import { api, client, type Schemas } from '../api';
import { NameInput } from '../name-input';
import { TICKET_KINDS, type Webhook } from './webhook-form';

type Digest = Schemas['Digest'];

const WEEKDAYS: Digest['weekday'][] = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
];
const timeOf = (hour: number): string => `${String(hour).padStart(2, '0')}:00 UTC`;
const HOURS = Array.from({ length: 24 }, (_, hour) => ({ value: String(hour), label: timeOf(hour) }));

export function Digests({ webhooks }: { webhooks: Webhook[] }): ReactNode {
  const query = api.useQuery('get', '/api/digests');
  const [editing, setEditing] = useState<{ held?: Digest } | null>(null);
  const [previewed, setPreviewed] = useState<string>();
  return (
    <Panel
      flush
      title="Weekly digests"
      actions={
        <Button size="xs" leftSection={<Plus size={14} />} onClick={() => setEditing({})}>
          Add digest
        </Button>
      }
    >
      <Loaded query={query}>
        {({ digests }) =>
          digests.length === 0 ? (
            <Empty icon={Mail} title="No digest yet">
              A digest tells a team each week what is new, due, overdue and fixed, by mail or in its chat.
            </Empty>
          ) : (
            <Rows
              label="Weekly digests"
              minWidth={860}
              rows={digests}
              keyOf={({ id }) => id}
              columns={[
                ['Team', ({ team }) => team],
                [
                  'To',
                  ({ webhookId, emails }) =>
                    webhooks.find(({ id }) => id === webhookId)?.name ?? emails.join(', '),
                ],
                [
                  'When',
                  ({ weekday, hour, nextAt }) => (
                    <>
                      {words(weekday)}s at {timeOf(hour)}
                      <Note>Next {relative(nextAt)}</Note>
                    </>
                  ),
                ],
                [
                  'Last sent',
                  ({ sentAt, error }) => (
                    <>
                      {error && <Status tone="bad">Failed</Status>}
                      <Note>{error ?? (sentAt ? dayAndTime(sentAt) : 'Not yet')}</Note>
                    </>
                  ),
                ],
                [
                  'Actions',
                  (digest) => (
                    <Actions
                      digest={digest}
                      onPreview={() => setPreviewed(digest.team)}
                      onEdit={() => setEditing({ held: digest })}
                    />
                  ),
                  'right',
                ],
              ]}
            />
          )
        }
      </Loaded>
      {editing && (
        <DigestDialog
          held={editing.held}
          chats={webhooks.filter(({ type }) => !TICKET_KINDS.includes(type))}
          sendsMail={query.data?.sendsMail ?? false}
          onClose={() => setEditing(null)}
        />
      )}
      {previewed && <Preview team={previewed} onClose={() => setPreviewed(undefined)} />}
    </Panel>
  );
}

function Actions({
  digest,
  onPreview,
  onEdit,
}: {
  digest: Digest;
  onPreview(): void;
  onEdit(): void;
}): ReactNode {
  const params = { path: { id: digest.id } };
  const send = api.useMutation('post', '/api/digests/{id}/send', {
    onSuccess: ({ error }) => void (error ?? announce('The digest is on its way.')),
  });
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap" miw="max-content">
      <Button size="compact-sm" variant="default" onClick={onPreview}>
        Preview
      </Button>
      <Button
        size="compact-sm"
        variant="default"
        loading={send.isPending}
        onClick={() => send.mutate({ params })}
      >
        Send now
      </Button>
      <Button size="compact-sm" variant="default" onClick={onEdit}>
        Edit
      </Button>
      <AskFirst
        action="Delete"
        question={`Delete the digest of ${digest.team}?`}
        onConfirm={() => client.DELETE('/api/digests/{id}', { params })}
      >
        It is no longer sent.
      </AskFirst>
    </Group>
  );
}

function Preview({ team, onClose }: { team: string; onClose(): void }): ReactNode {
  const query = api.useQuery('get', '/api/digests/preview', { params: { query: { team } } });
  return (
    <Modal opened size="xl" title={query.data?.subject ?? team} onClose={onClose}>
      <Loaded query={query}>
        {({ text }) => (
          <Code block tabIndex={0} style={{ whiteSpace: 'pre-wrap' }}>
            {text}
          </Code>
        )}
      </Loaded>
    </Modal>
  );
}

interface DigestDialogProps {
  held?: Digest;
  chats: Webhook[];
  sendsMail: boolean;
  onClose(): void;
}

function DigestDialog({ held, chats, sendsMail, onClose }: DigestDialogProps): ReactNode {
  const [webhookId, setWebhookId] = useState(
    String((held || sendsMail ? held?.webhookId : chats[0]?.id) ?? ''),
  );
  return (
    <FormDialog
      title="Weekly digest"
      action="Save"
      onClose={onClose}
      onSubmit={({ raw }) => {
        const body = {
          ...{ team: raw('team'), weekday: raw('weekday') as Digest['weekday'], hour: Number(raw('hour')) },
          ...(webhookId
            ? { webhookId: Number(webhookId) }
            : { emails: raw('emails').match(/[^\s,;]+/g) ?? [] }),
        };
        return held
          ? client.POST('/api/digests/{id}', { params: { path: { id: held.id } }, body })
          : client.POST('/api/digests', { body });
      }}
    >
      {(field) => (
        <>
          <NameInput
            label="Team"
            suggests={['owners']}
            required
            defaultValue={held?.team}
            {...field('team')}
          />
          <NativeSelect
            label="Send to"
            data={[
              { value: '', label: 'Mail addresses' },
              ...chats.map(({ id, name }) => ({ value: String(id), label: name })),
            ]}
            value={webhookId}
            onChange={({ target }) => setWebhookId(target.value)}
            {...field('webhookId')}
          />
          {!webhookId && (
            <TextInput
              label="Addresses"
              description={
                sendsMail ? 'Separated by commas.' : 'Mail needs TRISAGE_SMTP_URL, which is not set.'
              }
              required
              defaultValue={held?.emails.join(', ')}
              {...field('emails')}
            />
          )}
          <SimpleGrid cols={2}>
            <NativeSelect
              label="Day"
              data={WEEKDAYS.map((value) => ({ value, label: words(value) }))}
              defaultValue={held?.weekday}
              {...field('weekday')}
            />
            <NativeSelect label="Time" data={HOURS} defaultValue={held?.hour ?? 7} {...field('hour')} />
          </SimpleGrid>
        </>
      )}
    </FormDialog>
  );
}
