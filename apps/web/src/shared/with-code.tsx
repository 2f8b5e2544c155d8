import { Code } from '@mantine/core';
import type { ReactNode } from 'react';
import { inPageWords } from './wording';

/** The servers' messages put commands between backticks. */
export function WithCode({ children }: { children: string | null }): ReactNode {
  return inPageWords(children ?? '')
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}
