import { Code } from '@mantine/core';
import type { ReactNode } from 'react';

/** The servers' messages put commands between backticks. */
export function WithCode({ children }: { children: string | null }): ReactNode {
  return children
    ?.split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}
