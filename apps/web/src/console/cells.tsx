import { Text, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { dayAndTime, relative, span } from '../shared/format';
import { PageLink } from '../shared/links';

/** The quiet second line of a row. */
export function Detail({ children, lines = 1 }: { children: ReactNode; lines?: number }): ReactNode {
  return (
    <Text
      size="xs"
      c="dimmed"
      lineClamp={lines}
      style={{ overflowWrap: 'anywhere' }}
      title={typeof children === 'string' ? children : undefined}
    >
      {children}
    </Text>
  );
}

export function Deadline({ dueAt, rule }: { dueAt: string | null; rule?: string | null }): ReactNode {
  if (!dueAt) return <Detail>No deadline</Detail>;
  const isLate = Date.parse(dueAt) < Date.now();
  return (
    <Tooltip label={`Due ${dayAndTime(dueAt)}. ${rule ?? ''}`}>
      <Text
        span
        size="xs"
        fw={isLate ? 600 : undefined}
        c={isLate ? 'var(--act-text)' : undefined}
        style={{ whiteSpace: 'nowrap' }}
      >
        {isLate ? `${span(dueAt)} late` : `Due ${relative(dueAt)}`}
      </Text>
    </Tooltip>
  );
}

export function When({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={dayAndTime(time)} style={{ whiteSpace: 'nowrap' }}>
      {relative(time)}
    </time>
  );
}

export function CveLink({ id }: { id: string }): ReactNode {
  return (
    <PageLink to={`/cves/${encodeURIComponent(id)}`} style={{ whiteSpace: 'nowrap' }}>
      {id}
    </PageLink>
  );
}

export function AssetLink({ id, name }: { id: number; name: string }): ReactNode {
  return (
    <PageLink to={`/assets/${id}`} style={{ wordBreak: 'break-all' }} lineClamp={1} title={name}>
      {name}
    </PageLink>
  );
}
