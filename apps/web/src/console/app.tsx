import { Button, Container } from '@mantine/core';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Navigate } from 'react-router';
import { ApiError } from '../shared/http';
import { OneSession } from '../shared/one-session';
import { Shell } from '../shared/shell';
import { Failure, Loading } from '../shared/states';
import { api, keepToken } from './api';
import { IntelNotice } from './intel-notice';
import { PAGES } from './pages';
import { ProgressNotice } from './progress-notice';
import { SearchBox } from './search-box';
import { IdentityContext, useSession } from './session';
import { SignIn } from './sign-in';

export function App(): ReactNode {
  const me = api.useQuery('get', '/api/me', undefined, { refetchOnWindowFocus: false });
  const error: unknown = me.error;
  const isSignedOut = error instanceof ApiError && error.status === 401;
  return (
    // A tab has one token, so another person can come only by way of the sign-in form.
    <OneSession id={me.data && !isSignedOut ? 'token' : null}>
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
  const { mode, name, role } = useSession();
  if (mode === 'local') return null;
  const signOut = (): void => {
    keepToken(null);
    location.assign('/');
  };
  return (
    <Button
      variant="default"
      px="xs"
      leftSection={<LogOut size={15} />}
      title={`Signed in as ${name} (${role})`}
      onClick={signOut}
    >
      Sign out
    </Button>
  );
}
