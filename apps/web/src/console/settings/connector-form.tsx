import { NativeSelect, PasswordInput, SimpleGrid, Text, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { client, type Schemas } from '../api';

export type Connector = Schemas['Connector'];
type Kind = Connector['type'];

interface Service {
  name: string;
  url: string;
  credentials: [field: string, label: string][];
  options?: [field: 'loginUrl' | 'detectionPath' | 'knowledgeBasePath', label: string, usual: string][];
}

const API_KEYS: Service['credentials'] = [
  ['accessKey', 'Access key'],
  ['secretKey', 'Secret key'],
];

export const SERVICES: Record<Kind, Service> = {
  nessus: { name: 'Nessus', url: 'Such as https://nessus.example.com:8834.', credentials: API_KEYS },
  tenable: {
    name: 'Tenable Vulnerability Management',
    url: 'Usually https://cloud.tenable.com.',
    credentials: API_KEYS,
  },
  qualys: {
    name: 'Qualys VMDR',
    url: 'Your platform’s API server, such as https://qualysapi.qualys.com.',
    credentials: [
      ['username', 'User name'],
      ['password', 'Password'],
    ],
    options: [
      ['detectionPath', 'Path of the detections', '/api/2.0/fo/asset/host/vm/detection/'],
      ['knowledgeBasePath', 'Path of the KnowledgeBase', '/api/2.0/fo/knowledge_base/vuln/'],
    ],
  },
  defender: {
    name: 'Microsoft Defender',
    url: 'https://api.securitycenter.microsoft.com, or your region’s host.',
    credentials: [
      ['tenantId', 'Tenant ID'],
      ['clientId', 'Client ID'],
      ['clientSecret', 'Client secret'],
    ],
    options: [['loginUrl', 'Sign-in address', 'https://login.microsoftonline.com']],
  },
  github: {
    name: 'GitHub alerts',
    url: 'https://api.github.com/orgs/ORGANISATION or https://api.github.com/repos/OWNER/REPOSITORY.',
    credentials: [['token', 'Token']],
  },
};

export const SCHEDULES: Record<string, string> = {
  hourly: 'Every hour',
  daily: 'Daily at 03:00 UTC',
  weekly: 'Mondays at 03:00 UTC',
  manual: 'Only when asked',
};

const ALERTS = [
  { value: 'all', label: 'Dependabot and code scanning' },
  { value: 'dependabot', label: 'Only Dependabot' },
  { value: 'code-scanning', label: 'Only code scanning' },
];

/** Changes `held`, or else makes a new one. */
export function ConnectorForm({ held, onSaved }: { held?: Connector; onSaved(): void }): ReactNode {
  const [type, setType] = useState<Kind>(held?.type ?? 'nessus');
  const { url, credentials, options = [] } = SERVICES[type];
  // A cron pattern can be set through the API.
  const schedules = held ? { [held.schedule]: held.schedule, ...SCHEDULES } : SCHEDULES;
  return (
    <Form
      action="Save"
      onSubmit={async ({ text }) => {
        const names = [
          'name',
          'url',
          'schedule',
          'alerts',
          ...[...credentials, ...options].map(([name]) => name),
        ];
        const body: Schemas['ConnectorChanges'] = {
          ...Object.fromEntries(names.map((name) => [name, text(name) ?? undefined])),
          ...{ type, scope: text('scope'), ca: text('ca'), pinnedCertificate: text('pinnedCertificate') },
        };
        if (held) await client.POST('/api/connectors/{id}', { params: { path: { id: held.id } }, body });
        else await client.POST('/api/connectors', { body });
        onSaved();
      }}
    >
      {(field) => (
        <>
          <SimpleGrid cols={2}>
            <NativeSelect
              label="Pull from"
              data={Object.entries(SERVICES).map(([value, { name }]) => ({ value, label: name }))}
              value={type}
              disabled={held !== undefined}
              onChange={({ target }) => setType(target.value as Kind)}
            />
            <TextInput label="Name" defaultValue={held?.name} {...field('name')} />
          </SimpleGrid>
          <TextInput label="URL" description={url} required defaultValue={held?.url} {...field('url')} />
          <SimpleGrid cols={2}>
            {credentials.map(([name, label]) => (
              <PasswordInput
                key={`${type} ${name}`}
                label={label}
                required={!held?.hasCredentials}
                placeholder={held?.hasCredentials ? 'Stored. Type to replace it' : undefined}
                autoComplete="new-password"
                {...field(name)}
              />
            ))}
            {options.map(([name, label, usual]) => (
              <TextInput key={name} label={label} defaultValue={held?.[name] ?? usual} {...field(name)} />
            ))}
            {type === 'github' && (
              <NativeSelect
                label="Alerts"
                data={ALERTS}
                defaultValue={held?.alerts ?? 'all'}
                {...field('alerts')}
              />
            )}
          </SimpleGrid>
          <SimpleGrid cols={2}>
            <NativeSelect
              label="Schedule"
              data={Object.entries(schedules).map(([value, label]) => ({ value, label }))}
              defaultValue={held?.schedule ?? 'daily'}
              {...field('schedule')}
            />
            <TextInput
              label="Scope"
              placeholder="As for an upload"
              defaultValue={held?.scope ?? ''}
              {...field('scope')}
            />
          </SimpleGrid>
          <Text size="xs" c="dimmed">
            If no public authority issued the service’s certificate, paste one of these in PEM form.
          </Text>
          <SimpleGrid cols={2}>
            <Textarea label="Private CA" rows={2} defaultValue={held?.ca ?? ''} {...field('ca')} />
            <Textarea
              label="Pinned certificate"
              rows={2}
              defaultValue={held?.pinnedCertificate ?? ''}
              {...field('pinnedCertificate')}
            />
          </SimpleGrid>
        </>
      )}
    </Form>
  );
}
