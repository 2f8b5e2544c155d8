import { Button, Container, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Navigate, useLocation } from 'react-router';
import { ApiError } from '../shared/http';
import { OneSession } from '../shared/one-session';
import { Shell } from '../shared/shell';
import { Failure, Loading } from '../shared/states';
import { api, client, keepToken } from './api';
import { IntelNotice } from './intel-notice';
import { Invitation } from './invitation';
import { PAGES } from './pages';
import { ProgressNotice } from './progress-notice';
import { SearchBox } from './search-box';
import { IdentityContext, useSession } from './session';
import { SignIn } from './sign-in';

export function App(): ReactNode {
  return useLocation().pathname === '/invitation' ? <Invitation /> : <Session />;
}

function Session(): ReactNode {
  const me = api.useQuery('get', '/api/me', undefined, {
    // Another tab can sign another user in, since tabs share the cookie.
    refetchOnWindowFocus: ({ state }) => state.data?.isUser === true,
  });
  const error: unknown = me.error;
  const isSignedOut = error instanceof ApiError && error.status === 401;
  return (
    <OneSession id={me.data && !isSignedOut ? (me.data.isUser ? `user ${me.data.name}` : 'token') : null}>
      {isSignedOut ? (
        <SignIn />
      ) : me.data ? (
        <IdentityContext value={me.data}>
          <Console />
        </IdentityContext>
      ) : (
        <Container py="xl">
          {error ? <Failure error={error} retry={() => me.refetch()} /> : <Loading />}
        </Container>
      )}
    </OneSession>
  );
}

function Console(): ReactNode {
  const { can } = useSession();
  if (!can('read')) {
    const toImport = { path: '*', element: <Navigate to="/import" replace /> };
    return (
      <Shell pages={[toImport, ...PAGES.filter(({ path }) => path === '/import')]} account={<SignOut />} />
    );
  }
  return (
    <Shell
      pages={PAGES.filter(({ needs = 'read' }) => can(needs))}
      search={<SearchBox />}
      account={<SignOut />}
      notice={
        <>
          <IntelNotice />
          <ProgressNotice />
        </>
      }
    />
  );
}

function SignOut(): ReactNode {
  const { mode, name, role, isUser } = useSession();
  const signOut = useMutation({
    mutationFn: async () => {
      keepToken(null);
      await client.POST('/auth/sign-out');
      location.assign('/');
    },
  });
  if (mode === 'local') return null;
  return (
    <>
      {isUser && (
        <Text size="sm" c="dimmed" visibleFrom="md" maw={220} truncate>
          {name}
        </Text>
      )}
      <Button
        variant="default"
        px="xs"
        leftSection={<LogOut size={15} />}
        title={`Signed in as ${name} (${role})`}
        onClick={() => signOut.mutate()}
      >
        Sign out
      </Button>
    </>
  );
}
