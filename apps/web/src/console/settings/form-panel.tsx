import { Box, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Panel } from '../../shared/page';

interface FormPanelProps {
  title: string;
  about: ReactNode;
  actions?: ReactNode;
  /** For rows of inputs. Otherwise lines are kept short enough to read. */
  wide?: boolean;
  children?: ReactNode;
}

export function FormPanel({ title, about, actions, wide, children }: FormPanelProps): ReactNode {
  return (
    <Box maw={wide ? undefined : 720}>
      <Panel title={title} actions={actions}>
        <Text size="sm" c="dimmed" mb={children ? 'md' : 0}>
          {about}
        </Text>
        {children}
      </Panel>
    </Box>
  );
}
