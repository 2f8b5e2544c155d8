import { Button, Container, Group, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { messageOf } from '../shared/http';
import { OneSession } from '../shared/one-session';
import { Shell } from '../shared/shell';
import { Failure, Loading } from '../shared/states';
import { type Account, api, client, SessionContext } from './api';
import { pagesFor } from './pages';

export function App(): ReactNode {
  const { data, error, refetch } = api.useQuery('get', '/account/session');
  if (!data)
    return <Container py="xl">{error ? <Failure error={error} retry={refetch} /> : <Loading />}</Container>;
  return (
    <OneSession id={data.account?.id ?? null}>
      <SessionContext value={data}>
        <Shell
          product="API"
          pages={pagesFor(data.account)}
          account={<AccountButton account={data.account} />}
        />
      </SessionContext>
    </OneSession>
  );
}

/** Not a mutation, which would refresh what is on screen and be refused. A fresh page holds nothing of the account. */
function signOut(): void {
  client.POST('/account/sign-out').then(
    () => location.assign('/'),
    (error: unknown) => notifications.show({ color: 'red', message: messageOf(error) }),
  );
}

function AccountButton({ account }: { account: Account | null }): ReactNode {
  if (!account)
    return (
      <Button component={Link} to="/sign-in" variant="default" px="xs" flex="none">
        Sign in
      </Button>
    );
  return (
    <Group gap="sm" wrap="nowrap">
      <Text size="sm" c="dimmed" visibleFrom="sm" truncate maw={320}>
        {account.email} · {account.tier_name}
      </Text>
      <Button variant="default" px="xs" onClick={signOut}>
        Sign out
      </Button>
    </Group>
  );
}
