import { Button, Container } from '@mantine/core';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Navigate } from 'react-router';
import { ApiError } from '../shared/http';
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
  if (error instanceof ApiError && error.status === 401) return <SignIn />;
  if (!me.data)
    return (
      <Container py="xl">
        {error ? <Failure error={error} retry={() => me.refetch()} /> : <Loading />}
      </Container>
    );
  return (
    <IdentityContext value={me.data}>
      <Console />
    </IdentityContext>
  );
}

function Console(): ReactNode {
  const { can } = useSession();
  if (!can('read')) {
    const toImport = { path: '/', element: <Navigate to="/import" replace /> };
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
