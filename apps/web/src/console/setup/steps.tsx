import { Button, Group, NativeSelect, PasswordInput, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { count, day } from '../../shared/format';
import { Facts } from '../../shared/page';
import { Loading } from '../../shared/states';
import { client } from '../api';
import { useSyncState } from '../intel-notice';
import { useSession } from '../session';
import { type Choices, newAccessToken, saveModel, type StepProps } from './choices';

const PROVIDERS = [
  { value: 'ollama', label: 'Ollama' },
  { value: 'openai_compatible', label: 'OpenAI-compatible' },
];

export function AccessStep({ choices: { accessToken }, choose }: StepProps): ReactNode {
  const { mode } = useSession();
  if (mode === 'production')
    return <Text size="sm">This server is in production mode, so everyone signs in with a token.</Text>;
  return (
    <Stack gap="sm">
      <Radio.Group
        aria-label="Deployment mode"
        value={accessToken === null ? 'local' : 'production'}
        onChange={(value) => choose({ accessToken: value === 'local' ? null : newAccessToken() })}
      >
        <Stack gap="xs">
          <Radio
            value="local"
            label="Only this machine"
            description="Local mode: no sign-in, and it listens on loopback."
          />
          <Radio
            value="production"
            label="A team"
            description="Production mode: everyone signs in with a token."
          />
        </Stack>
      </Radio.Group>
      {accessToken !== null && (
        <TextInput
          label="Access token"
          description="Copy it now: only its hash is stored. To be reached from other machines, set TRISAGE_HOST and restart."
          styles={{ input: { fontFamily: 'monospace' } }}
          autoComplete="off"
          value={accessToken}
          onChange={({ target }) => choose({ accessToken: target.value })}
        />
      )}
    </Stack>
  );
}

export function ModelStep({ choices, choose }: StepProps): ReactNode {
  const trial = useMutation({
    async mutationFn() {
      await saveModel(choices);
      return (await client.GET('/api/config/provider-status')).data;
    },
  });
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        It writes guides and answers questions. Ranking needs none.
      </Text>
      <Group gap="xs" align="flex-end">
        <NativeSelect
          label="Provider"
          data={PROVIDERS}
          value={choices.aiProvider}
          onChange={({ target }) => choose({ aiProvider: target.value as Choices['aiProvider'] })}
        />
        <TextInput
          label="Address"
          placeholder="http://localhost:11434"
          flex="1 1 110px"
          value={choices.aiUrl}
          onChange={({ target }) => choose({ aiUrl: target.value })}
        />
        <Button variant="default" loading={trial.isPending} onClick={() => trial.mutate()}>
          Test
        </Button>
      </Group>
      {choices.aiProvider === 'openai_compatible' && (
        <PasswordInput
          label="API key, if it needs one"
          autoComplete="off"
          value={choices.aiApiKey}
          onChange={({ target }) => choose({ aiApiKey: target.value })}
        />
      )}
      {trial.data && (
        <Text size="sm" role="status">
          {trial.data.problem ?? `Ready, with ${trial.data.model}.`}
        </Text>
      )}
    </Stack>
  );
}

const MAIN_FEEDS = ['kev', 'epss', 'nvd', 'exploitdb', 'metasploit'];

export function SyncProgress(): ReactNode {
  const sync = useSyncState();
  if (!sync) return <Loading />;
  const feeds = sync.feeds.filter(({ feed }) => MAIN_FEEDS.includes(feed));
  return (
    <Facts
      rows={feeds.map(({ name, succeededAt, dataDate, entries, error }) => [
        name,
        succeededAt
          ? [entries !== null && `${count(entries)} entries`, `as of ${day(dataDate ?? succeededAt)}`]
              .filter(Boolean)
              .join(', ')
          : (error ?? (sync.running ? 'On its way' : 'Not fetched')),
      ])}
    />
  );
}
