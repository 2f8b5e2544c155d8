import { Alert, Loader, Progress } from '@mantine/core';
import { useIsMutating } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { queryClient } from '../shared/mount';
import { api } from './api';
import { useSession } from './session';

/** Shows on every page how far each import, undo or change of policy has come, whoever started it. */
export function ProgressNotice(): ReactNode {
  const isSaving = useIsMutating() > 0;
  const { data } = api.useQuery('get', '/api/progress', undefined, {
    enabled: useSession().can('read'),
    refetchInterval: ({ state }) => (isSaving || state.data?.tasks.length ? 1000 : 5000),
  });
  const tasks = data?.tasks ?? [];
  const isBusy = tasks.length > 0;
  // What they changed shows when they end.
  useEffect(() => (isBusy ? () => void queryClient.invalidateQueries() : undefined), [isBusy]);

  return tasks.map(({ task, unit, done, total }, at) => (
    <Alert key={at} mb="md" py={8} role="status" icon={<Loader size={16} />}>
      <b>{task}:</b> {done.toLocaleString('en')} of {total.toLocaleString('en')} {unit}. You can keep working
      meanwhile.
      <Progress mt={6} size="sm" aria-label={task} value={total === 0 ? 0 : (100 * done) / total} />
    </Alert>
  ));
}
