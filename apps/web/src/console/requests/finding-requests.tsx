import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Panel } from '../../shared/page';
import { api } from '../api';
import { RequestStory } from './request-row';

export function FindingRequests({ findingId }: { findingId: number }): ReactNode {
  const requests = api.useQuery('get', '/api/requests', { params: { query: { findingId } } }).data?.requests;
  if (!requests?.length) return null;
  return (
    <Panel title="Requests">
      <Stack gap="sm">
        {requests.map((request) => (
          <RequestStory key={request.id} request={request} />
        ))}
      </Stack>
    </Panel>
  );
}
