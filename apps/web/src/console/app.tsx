import { Button, Container } from '@mantine/core';
import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '../shared/http';
import { Shell } from '../shared/shell';
import { Failure, Loading } from '../shared/states';
import { api, keepToken } from './api';
import { PAGES } from './pages';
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
  return <Shell pages={PAGES.filter(({ needs = 'read' }) => can(needs))} account={<SignOut />} />;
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
