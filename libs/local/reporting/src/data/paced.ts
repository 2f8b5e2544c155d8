import { inBatches } from '@trisage/collections';
import { setImmediate } from 'node:timers/promises';

const FINDINGS_PER_BATCH = 10_000;

/** Batches between which the server answers other requests. */
export async function* paced<T>(items: readonly T[], size = FINDINGS_PER_BATCH): AsyncGenerator<T[]> {
  for (const batch of inBatches(items, size)) {
    await setImmediate();
    yield batch;
  }
}
