import { Badge, Text } from '@mantine/core';
import { Check, Clock, Minus, X } from 'lucide-react';
import type { ReactNode } from 'react';

const TONES = {
  good: { colour: 'green', Icon: Check },
  bad: { colour: 'red', Icon: X },
  waiting: { colour: 'yellow', Icon: Clock },
  none: { colour: 'gray', Icon: Minus },
};

export type Tone = keyof typeof TONES;

/** A state, told by a word and a sign as well as by colour. */
export function Status({ tone, children }: { tone: Tone; children: string }): ReactNode {
  const { colour, Icon } = TONES[tone];
  return (
    <Badge color={colour} leftSection={<Icon size={12} />} miw="max-content">
      {children}
    </Badge>
  );
}

/** A second, quieter line. */
export function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="xs" c="dimmed">
      {children}
    </Text>
  );
}
