import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { count } from '../../shared/format';
import { Detail } from '../cells';
import { ShortList } from '../short-list';

interface PreviewListProps<Item> {
  title: string;
  /** The server lists only the first of them. */
  total: number;
  items: Item[];
  isOpen?: boolean;
  children(item: Item): ReactNode;
}

export function PreviewList<Item>({
  title,
  total,
  items,
  isOpen,
  children,
}: PreviewListProps<Item>): ReactNode {
  if (items.length === 0) return null;
  return (
    <details open={isOpen}>
      <Text component="summary" size="sm" fw={500} py={2} style={{ cursor: 'pointer' }}>
        {title}: {count(total)}
      </Text>
      <Stack gap={6} pl="md" py={4}>
        <ShortList items={items}>{children}</ShortList>
        {total > items.length && <Detail>{`Only the first ${items.length} can be listed.`}</Detail>}
      </Stack>
    </details>
  );
}
