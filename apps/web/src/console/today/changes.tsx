import { Box, Button, Group } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { BandBadge } from '../../shared/band';
import { count } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Pager } from '../../shared/pager';
import { Empty, Loaded } from '../../shared/states';
import { api, type Schemas } from '../api';
import { Detail } from '../cells';
import { CHANGE_NAMES } from '../findings/change-names';
import { FindingTitle } from '../findings/finding-title';

type ChangeType = Schemas['Change']['type'];

const PAGE_SIZE = 4;

export function Changes(): ReactNode {
  const [{ type, page }, setView] = useState<{ type?: ChangeType; page: number }>({ page: 1 });
  const counts = api.useQuery('get', '/api/changes', { params: { query: { limit: PAGE_SIZE, offset: 0 } } })
    .data?.counts;
  const query = { type, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  const list = api.useQuery(
    'get',
    '/api/changes',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  const types = (Object.keys(CHANGE_NAMES) as ChangeType[]).filter((name) => counts?.[name]);
  return (
    <Panel
      title="What changed"
      hint="In the last 7 days, dated by when Trisage learned of it, the latest first."
      flush
    >
      <Group gap={6} px="md" pb="xs">
        {types.map((name) => (
          <Button
            key={name}
            size="compact-xs"
            variant={name === type ? 'filled' : 'default'}
            aria-pressed={name === type}
            onClick={() => setView({ type: name === type ? undefined : name, page: 1 })}
          >
            {CHANGE_NAMES[name]} {count(counts?.[name] ?? 0)}
          </Button>
        ))}
      </Group>
      <Loaded query={list} rows={6}>
        {({ total, changes }) => (
          <>
            {total === 0 && (
              <Empty title="Nothing changed in the last 7 days">
                A new scan, or news of a CVE that you have, will show here.
              </Empty>
            )}
            {changes.map((change, index) => (
              <Group className="row" key={index} gap="sm" wrap="nowrap" align="flex-start">
                <Box flex={1} miw={0}>
                  <FindingTitle id={change.findingId}>{change.title}</FindingTitle>
                  <Detail lines={2}>
                    <b>{CHANGE_NAMES[change.type]}</b> on {change.asset}. {change.reason}
                  </Detail>
                </Box>
                <BandBadge band={change.band} score={change.score} />
              </Group>
            ))}
            <Pager
              total={total}
              size={PAGE_SIZE}
              page={page}
              onChange={(next) => setView({ type, page: next })}
              compact
            />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
