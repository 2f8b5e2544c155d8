import {
  Alert,
  Autocomplete,
  Checkbox,
  NativeSelect,
  PasswordInput,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from '@mantine/core';
import type { ReactNode } from 'react';
import { Form, type FormValues } from '../../shared/form';
import { words } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Loaded } from '../../shared/states';
import { Status } from '../../shared/status';
import { WithCode } from '../../shared/with-code';
import { api, client, type Schemas } from '../api';
import { ModelWarning } from '../model-warning';
import { FormPanel } from './form-panel';

const MODES = ['fast', 'balanced', 'quality'] as const;
const BUDGETS = [
  ['maxTokens', 'longest answer'],
  ['contextTokens', 'context'],
] as const;
const PROVIDERS = [
  { value: 'ollama', label: 'Ollama' },
  { value: 'openai_compatible', label: 'OpenAI-compatible: llama.cpp, LM Studio, vLLM' },
];

function changesOf({ text }: FormValues): Schemas['SettingsBody'] {
  const tokens = (name: string): number | null => (text(name) ? Number(text(name)) : null);
  const modeOf = (mode: string): object => ({
    model: text(`aiModes.${mode}.model`),
    maxTokens: tokens(`aiModes.${mode}.maxTokens`),
    contextTokens: tokens(`aiModes.${mode}.contextTokens`),
  });
  return {
    aiProvider: text('aiProvider') === 'ollama' ? 'ollama' : 'openai_compatible',
    aiUrl: text('aiUrl'),
    aiModel: text('aiModel'),
    aiApiKey: text('aiApiKey') ?? (text('forgetKey') ? null : undefined),
    aiModes: Object.fromEntries(MODES.map((mode) => [mode, modeOf(mode)])),
  };
}

export function Model(): ReactNode {
  const settings = api.useQuery('get', '/api/config/settings');
  const status = api.useQuery('get', '/api/config/provider-status').data;
  const models = [...new Set(status?.models)];
  return (
    <FormPanel
      title="Language model"
      about="Optional. It writes guides, scripts and chat answers. Prompts hold your assets’ names, addresses and owners, and go only to this host."
      actions={
        status && (
          <Status tone={status.ready ? 'good' : 'none'}>
            {status.ready ? `Ready: ${status.model}` : 'Not connected'}
          </Status>
        )
      }
    >
      {status?.problem && (
        <Alert color="yellow" mb="sm" role="status">
          <WithCode>{status.problem}</WithCode>
        </Alert>
      )}
      <ModelWarning warning={status?.warning} />
      <Loaded query={settings}>
        {({ aiProvider, aiUrl, aiApiKeySet, aiModel, aiModes }) => (
          <Form
            key={String(aiApiKeySet)}
            action="Save and check"
            onSubmit={async (values) => {
              await client.POST('/api/config/settings', { body: changesOf(values) });
              announce('Saved.');
            }}
          >
            {(field) => (
              <>
                <NativeSelect
                  label="Kind of host"
                  data={PROVIDERS}
                  defaultValue={aiProvider}
                  {...field('aiProvider')}
                />
                <TextInput
                  label="Address"
                  placeholder={status?.url ?? 'http://host:port'}
                  defaultValue={aiUrl ?? ''}
                  {...field('aiUrl')}
                />
                <PasswordInput
                  label="API key"
                  placeholder={aiApiKeySet ? 'Stored. Type to replace it' : 'Only if the host asks for one'}
                  autoComplete="new-password"
                  {...field('aiApiKey')}
                />
                {aiApiKeySet && <Checkbox label="Forget the stored key" name="forgetKey" />}
                <Autocomplete
                  label="Model"
                  placeholder="The first local one that can chat"
                  data={models}
                  defaultValue={aiModel ?? ''}
                  {...field('aiModel')}
                />
                <details>
                  <Text component="summary" size="sm" fw={500} style={{ cursor: 'pointer' }}>
                    Model and tokens for each mode
                  </Text>
                  <Stack gap="xs" mt="xs">
                    {MODES.map((mode) => (
                      <SimpleGrid key={mode} cols={{ base: 1, xs: 3 }} spacing="xs">
                        <Autocomplete
                          size="xs"
                          label={`${words(mode)}: model`}
                          placeholder="As above"
                          data={models}
                          defaultValue={aiModes[mode].model ?? ''}
                          {...field(`aiModes.${mode}.model`)}
                        />
                        {BUDGETS.map(([name, label]) => (
                          <TextInput
                            key={name}
                            size="xs"
                            type="number"
                            label={`${words(mode)}: ${label}`}
                            placeholder={String(status?.modes[mode][name] ?? '')}
                            defaultValue={aiModes[mode][name] ?? ''}
                            {...field(`aiModes.${mode}.${name}`)}
                          />
                        ))}
                      </SimpleGrid>
                    ))}
                  </Stack>
                </details>
              </>
            )}
          </Form>
        )}
      </Loaded>
    </FormPanel>
  );
}
