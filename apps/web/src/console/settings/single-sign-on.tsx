import {
  Button,
  CloseButton,
  Group,
  NativeSelect,
  PasswordInput,
  SimpleGrid,
  Text,
  TextInput,
} from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { Copyable } from '../../shared/copyable';
import { Form } from '../../shared/form';
import { announce } from '../../shared/mount';
import { Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';
import { FormPanel } from './form-panel';
import { TeamsInput, USER_ROLES } from './teams-input';

type Mapping = Schemas['SsoMapping'];

const NEW_MAPPING: Mapping = { group: '', role: 'triage', teams: null };

export function SingleSignOn(): ReactNode {
  return (
    <FormPanel
      wide
      title="Single sign-on"
      about="People sign in through your OpenID Connect provider, and their groups decide what they may do. Someone with no mapped group is refused."
    >
      <Loaded query={api.useQuery('get', '/api/config/sso')}>
        {(settings) => <ProviderForm key={settings.provider?.issuer} {...settings} />}
      </Loaded>
    </FormPanel>
  );
}

function ProviderForm({ redirectUri, provider }: Schemas['SsoSettings']): ReactNode {
  const [mappings, setMappings] = useState(provider?.mappings ?? [NEW_MAPPING]);
  const change = (at: number, changes: Partial<Mapping>): void =>
    setMappings((held) =>
      held.map((mapping, index) => (index === at ? { ...mapping, ...changes } : mapping)),
    );
  return (
    <Form
      action="Save"
      onSubmit={async ({ raw, text }) => {
        const named = {
          issuer: raw('issuer'),
          clientId: raw('clientId'),
          scopes: raw('scopes'),
          groupsClaim: raw('groupsClaim'),
        };
        await client.POST('/api/config/sso', {
          body: { ...named, clientSecret: text('clientSecret') ?? undefined, mappings },
        });
        announce('Saved.');
      }}
      aside={
        provider && (
          <AskFirst
            action="Turn off"
            question="Turn single sign-on off?"
            onConfirm={() => client.DELETE('/api/config/sso')}
          >
            These settings are deleted, and everyone who came through the provider is signed out.
          </AskFirst>
        )
      }
    >
      {(field) => (
        <>
          <Text size="sm">Register this redirect URI with the provider:</Text>
          <Copyable label="Redirect URI">{redirectUri}</Copyable>
          <SimpleGrid cols={{ base: 1, md: 3 }}>
            <TextInput label="Issuer" required defaultValue={provider?.issuer} {...field('issuer')} />
            <TextInput label="Client ID" required defaultValue={provider?.clientId} {...field('clientId')} />
            <PasswordInput
              label="Client secret"
              placeholder={provider?.clientSecretSet ? 'leave as it is' : undefined}
              autoComplete="new-password"
              {...field('clientSecret')}
            />
            <TextInput
              label="Scopes"
              defaultValue={provider?.scopes ?? 'openid profile email'}
              {...field('scopes')}
            />
            <TextInput
              label="Claim with the groups"
              defaultValue={provider?.groupsClaim ?? 'groups'}
              {...field('groupsClaim')}
            />
          </SimpleGrid>
          <Text size="sm" fw={600} mt="xs">
            What each group may do
          </Text>
          {mappings.map(({ group, role, teams }, at) => (
            <Group key={at} align="flex-end" gap="sm">
              <TextInput
                label="Group"
                flex="1 1 180px"
                required
                value={group}
                onChange={(event) => change(at, { group: event.target.value })}
              />
              <NativeSelect
                label="Role"
                flex="1 1 180px"
                data={USER_ROLES}
                value={role}
                onChange={(event) => change(at, { role: event.target.value as Mapping['role'] })}
              />
              <TeamsInput flex="1 1 180px" value={teams} onChange={(next) => change(at, { teams: next })} />
              <CloseButton
                aria-label={`Remove group ${at + 1}`}
                mb={4}
                disabled={mappings.length === 1}
                onClick={() => setMappings(mappings.filter((_, index) => index !== at))}
              />
            </Group>
          ))}
          <Group>
            <Button size="xs" variant="default" onClick={() => setMappings([...mappings, NEW_MAPPING])}>
              Add a group
            </Button>
          </Group>
        </>
      )}
    </Form>
  );
}
