import { type Finding, isClosed } from '@trisage/finding-model';
import type { Effect } from '../tables/imports.table';

/** Null for a finding that the import neither showed nor changed. */
export function effectOn({
  previous,
  next,
  seen,
}: {
  previous: Finding | null;
  next: Finding;
  seen: boolean;
}): Effect | null {
  if (previous && isClosed(previous) && !isClosed(next)) return 'reopened';
  if (previous && !isClosed(previous) && next.state === 'fixed') return 'fixed';
  if (!previous && !isClosed(next)) return 'new';
  return seen ? 'unchanged' : null;
}
