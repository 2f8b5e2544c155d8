import type { Bookmark, CveFilters } from '@trisage/server/catalog';
import { invalid } from '@trisage/server/platform';
import { hash } from 'node:crypto';

const CHECK_LENGTH = 16;

/** The check ties a cursor to its filters. It is no secret: a cursor opens nothing that its filters do not. */
export function toCursor([rank, key]: Bookmark, { kevOnly, minEpss, since }: CveFilters): string {
  const place = `${rank} ${key}`;
  const check = hash('sha256', JSON.stringify([place, kevOnly === true, minEpss, since]));
  return Buffer.from(`${place} ${check.slice(0, CHECK_LENGTH)}`).toString('base64url');
}

export function readCursor(cursor: string, filters: CveFilters): Bookmark {
  const [rank = NaN, key = NaN] = Buffer.from(cursor, 'base64url').toString().split(' ').map(Number);
  const isRank = filters.since === undefined ? Number.isFinite(rank) : Number.isSafeInteger(rank);
  if (isRank && Number.isSafeInteger(key) && toCursor([rank, key], filters) === cursor) return [rank, key];
  throw invalid(
    'cursor',
    "cursor must be a page's next_cursor, unchanged, and sent with the same kev, min_epss and since.",
  );
}
