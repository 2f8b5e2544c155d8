import { Checkbox, NativeSelect, PasswordInput, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { client, type Schemas } from '../api';

export type Webhook = Schemas['Webhook'];
type Kind = Webhook['type'];

export const KINDS: Record<Kind, { name: string; url: string }> = {
  slack: { name: 'Slack', url: 'The incoming webhook’s URL.' },
  teams: { name: 'Teams', url: 'A Workflows URL.' },
  discord: { name: 'Discord', url: 'The channel’s webhook URL.' },
  jira: { name: 'Jira', url: 'Ending in /rest/api/3/issue, or an Automation URL.' },
  servicenow: { name: 'ServiceNow', url: 'Ending in /api/now/table/incident.' },
  generic: { name: 'Your own endpoint', url: 'It gets signed JSON. https, except on localhost.' },
};

export const EVENTS: Record<Webhook['events'][number], string> = {
  'finding.entered_act': 'A finding enters ACT',
  'sla.breached': 'A deadline is missed',
  'triage.state_change': 'A triage item changes state',
  'cve.new_critical': 'A critical CVE is published',
  'cve.possibly_affected': 'An exploited CVE names a product that an asset runs',
  'exception.requested': 'Someone asks for an exception',
};

/** Changes `held`, or else makes a new one. */
export function WebhookForm({
  held,
  onSaved,
}: {
  held?: Webhook;
  onSaved(saved?: Webhook): void;
}): ReactNode {
  const [type, setType] = useState<Kind>(held?.type ?? 'slack');
  const [events, setEvents] = useState<string[]>(held?.events ?? Object.keys(EVENTS));
  const makesTickets = type === 'jira' || type === 'servicenow';
  const stored = held?.hasCredentials ? 'Stored. Type to replace it' : undefined;
  return (
    <Form
      action="Save"
      onSubmit={async ({ text }) => {
        const given = (name: string): string | undefined => text(name) ?? undefined;
        const body = {
          ...{ type, events: events as Webhook['events'], name: given('name'), url: given('url') },
          ...{ owner: text('owner'), project: text('project'), issueType: text('issueType') },
          ...{ username: given('username'), token: given('token') },
        };
        const { data } = held
          ? await client.POST('/api/webhooks/{id}', { params: { path: { id: held.id } }, body })
          : await client.POST('/api/webhooks', { body });
        onSaved(data);
      }}
    >
      {(field) => (
        <>
          <SimpleGrid cols={2}>
            <NativeSelect
              label="Send to"
              data={Object.entries(KINDS).map(([value, { name }]) => ({ value, label: name }))}
              value={type}
              onChange={({ target }) => setType(target.value as Kind)}
            />
            <TextInput label="Name" defaultValue={held?.name} {...field('name')} />
          </SimpleGrid>
          <TextInput
            label="URL"
            description={KINDS[type].url}
            placeholder={held?.url ? `${held.url} is stored. Type a whole URL to replace it` : undefined}
            required={!held?.url}
            {...field('url')}
          />
          {type === 'jira' && (
            <SimpleGrid cols={2}>
              <TextInput label="Project key" defaultValue={held?.project ?? ''} {...field('project')} />
              <TextInput
                label="Issue type"
                placeholder="Task"
                defaultValue={held?.issueType ?? ''}
                {...field('issueType')}
              />
            </SimpleGrid>
          )}
          {makesTickets && (
            <TextInput label="User name" placeholder={stored} autoComplete="off" {...field('username')} />
          )}
          {(makesTickets || type === 'generic') && (
            <PasswordInput
              label={makesTickets ? 'API token or password' : 'Bearer token, if it needs one'}
              placeholder={stored}
              autoComplete="new-password"
              {...field('token')}
            />
          )}
          <Checkbox.Group label="Tell it when" value={events} onChange={setEvents}>
            <Stack gap={8} mt={6}>
              {Object.entries(EVENTS).map(([value, label]) => (
                <Checkbox key={value} value={value} label={label} />
              ))}
            </Stack>
          </Checkbox.Group>
          <TextInput
            label="Only for the owner"
            placeholder="All owners"
            defaultValue={held?.owner ?? ''}
            {...field('owner')}
          />
        </>
      )}
    </Form>
  );
}
