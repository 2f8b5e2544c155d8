import { Group, Pagination, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { count } from './format';

interface PagerProps {
  total: number;
  size: number;
  /** From 1. */
  page: number;
  onChange(page: number): void;
  /** Only the two arrows. */
  compact?: boolean;
}

export function Pager({ total, size, page, onChange, compact }: PagerProps): ReactNode {
  const pages = Math.ceil(total / size);
  if (total === 0) return null;
  return (
    <Group justify="space-between" px="md" py="xs" style={{ borderTop: '1px solid var(--line)' }}>
      <Text size="xs" c="dimmed">
        {page > pages
          ? `This page is past the last of ${count(total)}`
          : `${count((page - 1) * size + 1)}–${count(Math.min(total, page * size))} of ${count(total)}`}
      </Text>
      {(pages > 1 || page > 1) && (
        <Pagination
          size="sm"
          withPages={!compact}
          total={pages}
          value={page}
          onChange={onChange}
          getControlProps={(control) => ({ 'aria-label': `${control} page` })}
        />
      )}
    </Group>
  );
}
