import { Group, Pagination, Text } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';
import { count } from './format';
import { useUrlState } from './url-state';

interface PagerProps {
  total: number;
  size: number;
  /** From 1. */
  page: number;
  onChange(page: number): void;
  /** Only the two arrows. */
  compact?: boolean;
  /** The total is up to date, so a page that a change has emptied can give way to the last. */
  loaded?: boolean;
}

export function Pager({ total, size, page, onChange, compact, loaded }: PagerProps): ReactNode {
  const pages = Math.ceil(total / size);
  useEffect(() => {
    if (loaded && pages > 0 && page > pages) onChange(pages);
  }, [loaded, pages, page, onChange]);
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

/** Keeps the page's number in the address. */
export function UrlPager(props: Omit<PagerProps, 'page' | 'onChange'>): ReactNode {
  const url = useUrlState();
  return <Pager {...props} page={url.page} onChange={(page) => url.set({ page })} />;
}
