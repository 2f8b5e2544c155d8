import { Button, Group, NativeSelect, NumberInput, Paper, SimpleGrid, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { type Band, BandBadge, BANDS } from '../../shared/band';
import { FormDialog } from '../../shared/form-dialog';
import { count, plural } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, client, type Schemas } from '../api';
import { NameInput } from '../name-input';
import type { Webhook } from './webhook-form';

type Rule = Schemas['TicketRule'];
type RuleBody = Schemas['TicketRuleBody'];

export function TicketRules({ webhooks }: { webhooks: Webhook[] }): ReactNode {
  const query = api.useQuery('get', '/api/tickets/rules');
  const [editing, setEditing] = useState<{ held?: Rule } | null>(null);
  const trackers = webhooks.filter(({ isTracker }) => isTracker);
  if (trackers.length === 0 && !query.data?.total) return null;
  return (
    <Panel
      flush
      title="Ticket rules"
      actions={
        <Button size="xs" leftSection={<Plus size={14} />} onClick={() => setEditing({})}>
          Add ticket rule
        </Button>
      }
    >
      <Loaded query={query}>
        {({ rules }) =>
          rules.length === 0 ? (
            <Empty title="No ticket rule yet">
              A rule gives a team one ticket for each fix, from a band up and the worst first.
            </Empty>
          ) : (
            <Rows
              label="Ticket rules"
              rows={rules}
              keyOf={({ id }) => id}
              columns={[
                ['Team', ({ team }) => team ?? 'Every team'],
                ['Tracker', ({ webhookId }) => webhooks.find(({ id }) => id === webhookId)?.name],
                ['From', ({ band }) => <BandBadge band={band} />],
                ['At most', ({ cap }) => `${plural(cap, 'ticket')} at once`],
                [
                  'Actions',
                  (rule) => (
                    <Group gap={6} justify="flex-end" wrap="nowrap">
                      <Button size="compact-sm" variant="default" onClick={() => setEditing({ held: rule })}>
                        Edit
                      </Button>
                      <AskFirst
                        action="Delete"
                        question="Delete this rule?"
                        onConfirm={() =>
                          client.DELETE('/api/tickets/rules/{id}', { params: { path: { id: rule.id } } })
                        }
                      >
                        The tickets that it made are still updated and closed.
                      </AskFirst>
                    </Group>
                  ),
                  'right',
                ],
              ]}
            />
          )
        }
      </Loaded>
      {editing && <RuleDialog held={editing.held} trackers={trackers} onClose={() => setEditing(null)} />}
    </Panel>
  );
}

function RuleDialog({
  held,
  trackers,
  onClose,
}: {
  held?: Rule;
  trackers: Webhook[];
  onClose(): void;
}): ReactNode {
  const [rule, setRule] = useState<RuleBody>({
    webhookId: held?.webhookId ?? trackers[0]?.id ?? 0,
    team: held?.team ?? '',
    band: held?.band ?? 'ATTEND',
    cap: held?.cap ?? 20,
  });
  const change = (changes: Partial<RuleBody>): void => setRule({ ...rule, ...changes });
  const [body] = useDebouncedValue(rule, 300);
  const preview = api.useQuery('post', '/api/tickets/rules/preview', { body });
  return (
    <FormDialog
      title="Ticket rule"
      size="lg"
      action="Save"
      onClose={onClose}
      onSubmit={() => client.POST('/api/tickets/rules', { body: rule })}
    >
      {(field) => (
        <>
          <SimpleGrid cols={2}>
            <NativeSelect
              label="Tracker"
              disabled={Boolean(held)}
              data={trackers.map(({ id, name }) => ({ value: String(id), label: name }))}
              value={rule.webhookId}
              onChange={({ target }) => change({ webhookId: Number(target.value) })}
              {...field('webhookId')}
            />
            <NameInput
              label="Team"
              placeholder={trackers.find(({ id }) => id === rule.webhookId)?.owner ?? 'Every team'}
              suggests={['owners']}
              disabled={Boolean(held)}
              value={rule.team}
              onChange={({ target }) => change({ team: target.value })}
              {...field('team')}
            />
            <NativeSelect
              label="From the band"
              data={[...BANDS]}
              value={rule.band}
              onChange={({ target }) => change({ band: target.value as Band })}
            />
            <NumberInput
              label="Most tickets for a team at once"
              min={1}
              allowDecimal={false}
              hideControls
              required
              defaultValue={rule.cap}
              onChange={(cap) => change({ cap: Number(cap) || undefined })}
              {...field('cap')}
            />
          </SimpleGrid>
          <Paper
            withBorder
            p="sm"
            mah={260}
            style={{ overflowY: 'auto' }}
            tabIndex={0}
            role="group"
            aria-label="Preview"
          >
            <Loaded query={preview} rows={2}>
              {({ total, heldBack, tickets }) => (
                <>
                  <Text size="sm" fw={600} mb={4}>
                    Saving makes {plural(total, 'ticket')} now.
                    {heldBack > 0 && ` The cap holds back ${count(heldBack)} more.`}
                  </Text>
                  {tickets.map(({ title, findings }, at) => (
                    <Note key={at}>{`${title} (${plural(findings, 'finding')})`}</Note>
                  ))}
                </>
              )}
            </Loaded>
          </Paper>
        </>
      )}
    </FormDialog>
  );
}
