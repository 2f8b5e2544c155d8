import { Button, Container, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { queryClient } from '../shared/mount';
import { Shell } from '../shared/shell';
import { Failure, Loading } from '../shared/states';
import { type Account, api, client, SessionContext } from './api';
import { pagesFor } from './pages';

export function App(): ReactNode {
  const { data, error, refetch } = api.useQuery('get', '/account/session');
  if (!data)
    return <Container py="xl">{error ? <Failure error={error} retry={refetch} /> : <Loading />}</Container>;
  return (
    <SessionContext value={data}>
      <Shell
        product="API"
        pages={pagesFor(data.account)}
        account={<AccountButton account={data.account} />}
      />
    </SessionContext>
  );
}

function AccountButton({ account }: { account: Account | null }): ReactNode {
  const signOut = useMutation({
    mutationFn: async () => {
      await client.POST('/account/sign-out');
      // A fresh page holds nothing of the account. Until it comes, there is nothing to refresh.
      queryClient.removeQueries();
      location.assign('/');
    },
  });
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
      <Button variant="default" px="xs" loading={signOut.isPending} onClick={() => signOut.mutate()}>
        Sign out
      </Button>
    </Group>
  );
}
