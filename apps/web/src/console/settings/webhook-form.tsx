import {
  Checkbox,
  JsonInput,
  NativeSelect,
  PasswordInput,
  SimpleGrid,
  Stack,
  TextInput,
} from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { client, type Schemas } from '../api';

export type Webhook = Schemas['Webhook'];
type Kind = Webhook['type'];

export const KINDS: Record<Kind, { name: string; url: string }> = {
  slack: { name: 'Slack', url: 'The incoming webhook’s URL.' },
  teams: { name: 'Teams', url: 'A Workflows URL.' },
  discord: { name: 'Discord', url: 'The channel’s webhook URL.' },
  jira: {
    name: 'Jira',
    url: 'Ending in /rest/api/3/issue for Cloud or /rest/api/2/issue for Data Center, or an Automation URL.',
  },
  github: { name: 'GitHub Issues', url: 'Such as https://api.github.com/repos/OWNER/REPOSITORY/issues.' },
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

export const TICKET_KINDS: Kind[] = ['jira', 'github', 'servicenow'];

const FIELD_EXAMPLES: Partial<Record<Kind, [create: string, close: string]>> = {
  jira: ['{"components": [{"name": "Security"}]}', '{"resolution": {"name": "Done"}}'],
  github: ['{"labels": ["security"]}', ''],
  servicenow: ['{"assignment_group": "Web"}', '{"close_code": "Solution provided"}'],
};

function fieldsIn(json: string | null, label: string): Webhook['fields'] {
  try {
    return JSON.parse(json ?? 'null') as Webhook['fields'];
  } catch {
    throw new Error(`“${label}” must be JSON, such as {"name": "value"}.`);
  }
}

/** Changes `held`, or else makes a new one. */
export function WebhookForm({
  held,
  onSaved,
}: {
  held?: Webhook;
  onSaved(saved?: Webhook): void;
}): ReactNode {
  const [type, setType] = useState<Kind>(held?.type ?? 'slack');
  const [chosen, setEvents] = useState<string[] | undefined>(held?.events);
  const makesTickets = TICKET_KINDS.includes(type);
  const events = chosen ?? (makesTickets ? ['finding.entered_act'] : Object.keys(EVENTS));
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
          fields: fieldsIn(text('fields'), 'Fields of a new ticket'),
          closeFields: fieldsIn(text('closeFields'), 'Fields on closing'),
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
          {makesTickets && type !== 'github' && (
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
          {makesTickets && (
            <SimpleGrid cols={2}>
              {(['fields', 'closeFields'] as const).map((name, at) => (
                <JsonInput
                  key={name}
                  label={name === 'fields' ? 'Fields of a new ticket' : 'Fields on closing'}
                  description="Any that the project requires, as JSON."
                  placeholder={FIELD_EXAMPLES[type]?.[at]}
                  defaultValue={held?.[name] ? JSON.stringify(held[name]) : ''}
                  rows={2}
                  {...field(name)}
                />
              ))}
            </SimpleGrid>
          )}
          <Checkbox.Group
            label={makesTickets ? 'Make a ticket when' : 'Tell it when'}
            value={events}
            onChange={setEvents}
          >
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
