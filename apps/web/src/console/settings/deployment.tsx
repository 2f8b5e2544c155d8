import { Alert, Code, PasswordInput, Radio, Stack, Textarea } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ShownOnce } from '../../shared/copyable';
import { Form } from '../../shared/form';
import { words } from '../../shared/format';
import { LicenceForm } from '../../shared/licence-form';
import { announce } from '../../shared/mount';
import { Facts } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { api, client, keepToken, type Schemas } from '../api';
import { newAccessToken } from '../setup/choices';
import { FormPanel } from './form-panel';

export function Deployment(): ReactNode {
  return (
    <Loaded query={api.useQuery('get', '/api/config/deployment')}>
      {(state) => (
        <FormPanel
          title="Deployment"
          about={`This server is in ${state.mode} mode, and listens on ${state.host}.`}
        >
          {state.restartRequired && (
            <Alert color="yellow" mb="sm">
              Restart the server to make it listen on <Code>TRISAGE_HOST</Code>.
            </Alert>
          )}
          {state.setByEnvironment ? (
            <Alert>
              <Code>TRISAGE_ACCESS_TOKEN</Code> sets the mode and the token. Change it, and restart the
              server.
            </Alert>
          ) : (
            <ModeForm {...state} />
          )}
        </FormPanel>
      )}
    </Loaded>
  );
}

function ModeForm(state: Schemas['DeploymentState']): ReactNode {
  const [mode, setMode] = useState(state.mode);
  const [madeToken, setMadeToken] = useState<string>();
  if (madeToken)
    return <ShownOnce title="Your access token" secret={madeToken} onClose={() => setMadeToken(undefined)} />;
  return (
    <Form
      action="Save"
      onSubmit={async ({ text }) => {
        const typed = text('accessToken');
        const made = mode === 'production' && !typed && !state.tokenSet ? newAccessToken() : undefined;
        const accessToken = typed ?? made;
        await client.POST('/api/config/deployment', { body: { mode, accessToken } });
        if (accessToken || mode === 'local') keepToken(accessToken ?? null);
        setMadeToken(made);
        announce(`The server is in ${mode} mode.`);
      }}
    >
      {(field) => (
        <>
          <Radio.Group
            aria-label="Mode"
            value={mode}
            onChange={(value) => setMode(value === 'local' ? value : 'production')}
          >
            <Stack gap="sm">
              <Radio
                value="local"
                label="Local"
                description="No sign-in. Only this machine can reach it, and everyone on it is an admin."
              />
              <Radio
                value="production"
                label="Production"
                description="Every caller needs a token. Put it behind a TLS proxy."
              />
            </Stack>
          </Radio.Group>
          {mode === 'production' && (
            <PasswordInput
              label={state.tokenSet ? 'New access token' : 'Access token'}
              description={`At least 16 characters, with no spaces. Leave it empty to ${state.tokenSet ? 'keep the present one' : 'have one made'}.`}
              autoComplete="new-password"
              {...field('accessToken')}
            />
          )}
        </>
      )}
    </Form>
  );
}

const LEVELS: Record<Schemas['LicenceState']['level'], string> = {
  free: 'It allows 10 model answers a day. Reports and the CVE export need a paid licence.',
  paid: 'The attack simulation and the board narrative need Pro.',
  pro: 'Everything is open.',
};

export function Licence(): ReactNode {
  return (
    <Loaded query={api.useQuery('get', '/api/config/licence')}>
      {({ enforced, level, email, expires }) =>
        enforced ? (
          <FormPanel title={`Licence: ${words(level)}`} about={LEVELS[level]}>
            <LicenceForm
              key={expires}
              send={(licence, keepHigher) =>
                client.POST('/api/config/licence', { body: { licence, keepHigher } })
              }
            >
              {(field) => (
                <>
                  <Facts
                    rows={[
                      ['Made out to', email],
                      ['Last day', expires],
                    ]}
                  />
                  <Textarea label="New licence" rows={4} required {...field('licence')} />
                </>
              )}
            </LicenceForm>
          </FormPanel>
        ) : (
          <FormPanel title="No licence is needed" about="Every feature is open on this server." />
        )
      }
    </Loaded>
  );
}
