import { Box, Group, Paper, Stack, Text, Title, Tooltip } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Info } from 'lucide-react';
import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  /** One line under the title. */
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, actions, children }: PageProps): ReactNode {
  useDocumentTitle(`${title} · Trisage`);
  return (
    <Stack gap="md" maw={1500} mx="auto">
      <Group justify="space-between" align="flex-end" gap="sm">
        <Box flex="1 1 280px" miw={0}>
          <Title order={1}>{title}</Title>
          {about && (
            <Text c="dimmed" size="sm" component="div">
              {about}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

interface PanelProps {
  title?: string;
  /** How its figures are worked out. */
  hint?: string;
  actions?: ReactNode;
  /** For a table, which runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, hint, actions, flush, children }: PanelProps): ReactNode {
  return (
    <Paper component="section" withBorder miw={0} style={{ overflow: 'hidden' }} aria-label={title}>
      {title && (
        <Group justify="space-between" px="md" pt="sm" pb={flush ? 'xs' : 0} gap="xs" mih={42}>
          <Group gap={6}>
            <Title order={2}>{title}</Title>
            {hint && <Hint>{hint}</Hint>}
          </Group>
          {actions}
        </Group>
      )}
      <Box p={flush ? 0 : 'md'} pt={flush ? 0 : title ? 'xs' : 'md'}>
        {children}
      </Box>
    </Paper>
  );
}

/** An explanation that opens on hover, focus or touch. */
export function Hint({ children }: { children: string }): ReactNode {
  return (
    <Tooltip label={children}>
      <Box component="span" c="dimmed" display="inline-flex" tabIndex={0} role="img" aria-label={children}>
        <Info size={14} />
      </Box>
    </Tooltip>
  );
}

/** Names and their values. A value that is null, false or empty leaves its row out. */
export function Facts({ rows }: { rows: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <Box
      component="dl"
      m={0}
      display="grid"
      style={{ gridTemplateColumns: 'auto minmax(0, 1fr)', gap: '6px 16px' }}
    >
      {rows
        .filter(([, value]) => Boolean(value) || value === 0)
        .flatMap(([name, value]) => [
          <Box component="dt" key={name} c="dimmed">
            {name}
          </Box>,
          <Box component="dd" key={`${name} value`} m={0}>
            {value}
          </Box>,
        ])}
    </Box>
  );
}
