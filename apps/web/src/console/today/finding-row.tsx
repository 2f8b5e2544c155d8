import { Box, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import type { Schemas } from '../api';
import { Deadline, Detail } from '../cells';
import { FindingTitle } from '../findings/finding-title';

export function FindingRow({ finding }: { finding: Schemas['Finding'] }): ReactNode {
  const { id, band, score, title, asset, owner, assignee, dueAt, dueRule } = finding;
  return (
    <Group className="row" gap="sm">
      <Box w={{ sm: 84 }}>
        <BandBadge band={band} score={score} />
      </Box>
      <Box flex="1 1 140px" miw={0}>
        <FindingTitle id={id}>{title}</FindingTitle>
        <Detail>{`${asset} · ${assignee ?? owner ?? 'unassigned'}`}</Detail>
      </Box>
      <Deadline dueAt={dueAt} rule={dueRule} />
    </Group>
  );
}
