import { Alert, Button, Skeleton, Stack, Text, ThemeIcon } from '@mantine/core';
import { CircleAlert, Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError, messageOf } from './http';
import { OutsideLink } from './links';
import { WithCode } from './with-code';

export function Loading({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <Stack gap="sm" p="md" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} h={18} w={`${100 - (row % 3) * 12}%`} />
      ))}
    </Stack>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, children, action }: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap={6} px="md" py="xl" ta="center">
      <ThemeIcon variant="light" size={42} radius="xl" mb={4}>
        <Icon size={20} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      <Text c="dimmed" size="sm" maw={460} mb={action ? 6 : 0}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}

export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }): ReactNode {
  return (
    <Alert color="red" icon={<CircleAlert size={18} />}>
      <Text size="sm">
        <WithCode>{messageOf(error)}</WithCode>{' '}
        {error instanceof ApiError && error.upgradeUrl && (
          <OutsideLink href={error.upgradeUrl}>Get a higher tier</OutsideLink>
        )}
      </Text>
      {retry && (
        <Button size="xs" variant="default" mt="xs" onClick={() => void retry()}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown; refetch(): unknown };
  rows?: number;
  children(data: T): ReactNode;
}

/** Shows a query's data, or else that it is loading, or why it failed. */
export function Loaded<T>({ query, rows, children }: LoadedProps<T>): ReactNode {
  const { data, error } = query;
  if (data === undefined && !error) return <Loading rows={rows} />;
  // An outage during a refresh must not take away a half-filled form.
  const isRefused = error instanceof ApiError && error.status >= 400 && error.status < 500;
  return (
    <>
      {Boolean(error) && <Failure error={error} retry={() => query.refetch()} />}
      {data !== undefined && !isRefused && children(data)}
    </>
  );
}
