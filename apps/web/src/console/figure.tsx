import { Group, Paper, Text, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Detail } from './cells';

interface FigureProps {
  name: string;
  value: string;
  note: string;
  /** How it is worked out. */
  hint: string;
  /** The list of what it counts. */
  to?: string;
  alarming?: boolean;
}

export function Figure({ name, value, note, hint, to, alarming }: FigureProps): ReactNode {
  return (
    <Tooltip label={hint} position="bottom" openDelay={300}>
      <Paper
        className="figure"
        withBorder
        px="md"
        py="sm"
        renderRoot={(props) => (to ? <Link to={to} {...props} /> : <div tabIndex={0} {...props} />)}
      >
        <Text size="xs" c="dimmed" fw={600}>
          {name}
        </Text>
        <Group fz={26} fw={650} lh={1.3} lts={-0.5} c={alarming ? 'var(--act-text)' : undefined}>
          {value}
        </Group>
        <Detail lines={2}>{note}</Detail>
      </Paper>
    </Tooltip>
  );
}
