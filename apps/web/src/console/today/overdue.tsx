import { Box, Group } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { count } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Panel } from '../../shared/page';
import { Empty, Loaded } from '../../shared/states';
import { api } from '../api';
import { Deadline, Detail } from '../cells';
import { useNow } from '../findings/finding-filters';
import { FindingTitle } from '../findings/finding-title';

export function Overdue(): ReactNode {
  const list = api.useQuery('get', '/api/findings', { params: { query: { dueBefore: useNow(), limit: 5 } } });
  const all = list.data?.total ? (
    <PageLink to="/findings?overdue=1">All {count(list.data.total)}</PageLink>
  ) : null;
  return (
    <Panel
      title="Overdue"
      hint="Open findings past their deadline, the highest score first."
      actions={all}
      flush
    >
      <Loaded query={list}>
        {({ findings }) =>
          findings.length === 0 ? (
            <Empty icon={CircleCheck} title="Nothing is overdue" />
          ) : (
            findings.map(({ id, band, score, title, asset, owner, assignee, dueAt, dueRule }) => (
              <Group className="row" key={id} gap="sm">
                <Box w={{ sm: 84 }}>
                  <BandBadge band={band} score={score} />
                </Box>
                <Box flex="1 1 140px" miw={0}>
                  <FindingTitle id={id}>{title}</FindingTitle>
                  <Detail>{`${asset} · ${assignee ?? owner ?? 'unassigned'}`}</Detail>
                </Box>
                <Deadline dueAt={dueAt} rule={dueRule} />
              </Group>
            ))
          )
        }
      </Loaded>
    </Panel>
  );
}
