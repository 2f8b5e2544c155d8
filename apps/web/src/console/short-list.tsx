import { Anchor, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { count } from '../shared/format';

interface ShortListProps<Item> {
  items: Item[];
  shown?: number;
  empty?: string;
  children(item: Item): ReactNode;
}

/** The first few, and the rest on request. */
export function ShortList<Item>({ items, shown = 5, empty, children }: ShortListProps<Item>): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (items.length === 0)
    return (
      empty && (
        <Text size="sm" c="dimmed">
          {empty}
        </Text>
      )
    );
  return (
    <Stack gap={6}>
      {items.slice(0, showsAll ? undefined : shown).map((item, index) => (
        <div key={index} style={{ overflowWrap: 'anywhere' }}>
          {children(item)}
        </div>
      ))}
      {items.length > shown && (
        <Anchor component="button" size="xs" fw={600} ta="left" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${count(items.length)}`}
        </Anchor>
      )}
    </Stack>
  );
}
