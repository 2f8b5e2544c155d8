import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { count, plural } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { api, withQuery } from '../api';
import { useSession } from '../session';
import { FindingRow } from './finding-row';

/** What has the caller's name on it, and the requests that wait. */
export function MyWork(): ReactNode {
  const { name, teams, isUser, can } = useSession();
  const isPersonal = isUser || teams !== null;
  const mine = api.useQuery(
    'get',
    '/api/findings',
    { params: { query: { owner: name, limit: 5 } } },
    { enabled: isPersonal },
  );
  const pending =
    api.useQuery('get', '/api/requests', { params: { query: { state: 'pending', limit: 1 } } }).data?.total ??
    0;
  if (!isPersonal && pending === 0) return null;
  const total = mine.data?.total ?? 0;
  return (
    <Panel
      title="My work"
      hint="Open findings that are assigned to you or on your own assets, the highest score first."
      actions={
        total > 0 && <PageLink to={withQuery('/findings', { owner: name })}>All {count(total)}</PageLink>
      }
      flush
    >
      {pending > 0 && (
        <div className="row">
          <PageLink to="/requests">{`${plural(pending, 'request waits', 'requests wait')} for ${can('admin') ? 'a decision' : 'an admin'}`}</PageLink>
        </div>
      )}
      {isPersonal && (
        <Loaded query={mine} rows={1}>
          {({ findings }) =>
            findings.length === 0 ? (
              <Text className="row" size="sm" c="dimmed">
                Nothing is assigned to you by name.{teams && ` Below is the work of ${teams.join(', ')}.`}
              </Text>
            ) : (
              findings.map((finding) => <FindingRow key={finding.id} finding={finding} />)
            )
          }
        </Loaded>
      )}
    </Panel>
  );
}
