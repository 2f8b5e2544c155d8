import {
  Anchor,
  Button,
  Center,
  Code,
  Divider,
  Paper,
  PasswordInput,
  Stack,
  Text,
  TextInput,
  Title,
} from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Form } from '../shared/form';
import { Brand } from '../shared/shell';
import { Failure, Loading } from '../shared/states';
import { useUrlState } from '../shared/url-state';
import { api, client, keepToken, withQuery } from './api';

export const TOKEN_CHARACTERS = /^[!-~]+$/;

/** Why single sign-on failed, by the word that the server puts in the address. */
const REFUSALS = new Map([
  ['unmapped', 'None of your groups has access to Trisage. Ask an admin to map one of them.'],
  [
    'too_many_groups',
    'You are in too many groups for the provider to send them. Ask an admin to use app roles.',
  ],
  ['disabled', 'Your user is disabled.'],
  ['expired', 'That sign-in took too long, or began in another browser. Try again.'],
  ['invalid', 'The provider’s answer was not accepted. Try again; the server’s log says why.'],
  ['unavailable', 'The provider cannot be reached. The server’s log says why.'],
]);

export function SignInCard({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Center component="main" mih="100dvh" p="md">
      <Paper withBorder p="xl" w={420}>
        <Stack>
          <Brand />
          <Title order={1}>{title}</Title>
          {children}
        </Stack>
      </Paper>
    </Center>
  );
}

export function SignIn(): ReactNode {
  const methods = api.useQuery('get', '/auth/methods');
  const [wantsToken, setWantsToken] = useState(false);
  const refusal = REFUSALS.get(useUrlState().get('refused') ?? '');
  const { sso = false, password = false } = methods.data ?? {};
  const hasUsers = sso || password;
  const next = refusal ? '/' : location.pathname + location.search;
  return (
    <SignInCard title="Sign in">
      {refusal && <Failure error={refusal} />}
      {methods.isPending ? (
        <Loading rows={2} />
      ) : wantsToken || !hasUsers ? (
        <TokenForm />
      ) : (
        <>
          {sso && (
            <Button
              component="a"
              href={withQuery('/auth/sso/start', { next })}
              onClick={() => keepToken(null)}
            >
              Continue with single sign-on
            </Button>
          )}
          {sso && password && <Divider label="or" />}
          {password && <PasswordForm />}
        </>
      )}
      {hasUsers && (
        <Anchor component="button" size="sm" ta="left" onClick={() => setWantsToken(!wantsToken)}>
          {wantsToken ? 'Sign in as a user' : 'Use a token'}
        </Anchor>
      )}
    </SignInCard>
  );
}

function PasswordForm(): ReactNode {
  return (
    <Form
      action="Sign in"
      onSubmit={async ({ raw }) => {
        keepToken(null);
        await client.POST('/auth/sign-in', { body: { email: raw('email'), password: raw('password') } });
      }}
    >
      {(field) => (
        <>
          <TextInput
            label="E-mail address"
            type="email"
            autoComplete="username"
            required
            {...field('email')}
          />
          <PasswordInput
            label="Password"
            description="If you have forgotten it, ask an admin for a new link."
            autoComplete="current-password"
            required
            {...field('password')}
          />
        </>
      )}
    </Form>
  );
}

async function signIn(token: string): Promise<void> {
  if (!TOKEN_CHARACTERS.test(token)) throw new Error('A token has only ASCII characters, and no spaces.');
  keepToken(token);
  await client.GET('/api/me').catch((error: unknown) => {
    keepToken(null);
    throw error;
  });
}

function TokenForm(): ReactNode {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: signIn, meta: { quiet: true } });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(token.trim());
      }}
    >
      <Stack>
        <PasswordInput
          label="Token"
          description="The access token, or a named one. It is kept until this tab closes."
          value={token}
          onChange={(event) => setToken(event.target.value)}
          error={attempt.error?.message}
          autoComplete="current-password"
          autoFocus
          required
        />
        <Button type="submit" loading={attempt.isPending}>
          Sign in
        </Button>
        <Text size="xs" c="dimmed">
          Lost it? Run <Code>trisage token reset</Code> on the server.
        </Text>
      </Stack>
    </form>
  );
}
