import type { Page } from '@trisage/server/http';
import { MOST_ROWS } from './export.dto';

export const BATCH = 500;

export function* pagesOf(total: number, { limit = MOST_ROWS, offset = 0 }: Page): Generator<Required<Page>> {
  const end = Math.min(total, offset + limit);
  for (let next = offset; next < end; next += BATCH)
    yield { offset: next, limit: Math.min(BATCH, end - next) };
}

export async function* mapped<From, To>(
  items: AsyncIterable<From> | Iterable<From>,
  convert: (item: From) => Promise<To>,
): AsyncGenerator<To> {
  for await (const item of items) yield convert(item);
}

export async function* within<Row>(
  batches: AsyncIterable<Row[]>,
  { limit = MOST_ROWS, offset = 0 }: Page,
): AsyncGenerator<Row[]> {
  let seen = 0;
  for await (const batch of batches) {
    yield batch.slice(Math.max(0, offset - seen), offset + limit - seen);
    if ((seen += batch.length) >= offset + limit) return;
  }
}
