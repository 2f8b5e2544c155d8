import { Button, Center, Code, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Brand } from '../shared/shell';
import { client, keepToken } from './api';

export const TOKEN_CHARACTERS = /^[!-~]+$/;

async function signIn(token: string): Promise<void> {
  if (!TOKEN_CHARACTERS.test(token)) throw new Error('A token has only ASCII characters, and no spaces.');
  keepToken(token);
  await client.GET('/api/me').catch((error: unknown) => {
    keepToken(null);
    throw error;
  });
}

export function SignIn(): ReactNode {
  const [token, setToken] = useState('');
  const attempt = useMutation({ mutationFn: signIn, meta: { quiet: true } });
  return (
    <Center component="main" mih="100dvh" p="md">
      <Paper
        withBorder
        p="xl"
        w={420}
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(token.trim());
        }}
      >
        <Stack>
          <Brand />
          <Title order={1}>Sign in</Title>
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
      </Paper>
    </Center>
  );
}
