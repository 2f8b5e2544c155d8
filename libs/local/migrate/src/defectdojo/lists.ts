import { asNumber, asObjects, at, type JsonObject } from '@trisage/text-streams';
import type { SourceApi } from '../source-api';

const PAGE_SIZE = 250;

/** It counts its own way through the pages: behind a proxy, `next` often names another host. */
export async function* listOf(
  api: SourceApi,
  name: string,
  query: Record<string, string> = {},
): AsyncGenerator<JsonObject> {
  const path = `api/v2/${name}/`;
  for (let offset = 0; ;) {
    const { body } = await api.get(path, { ...query, limit: PAGE_SIZE, offset });
    const [total, items] = [asNumber(at(body, 'count')), asObjects(at(body, 'results'))];
    if (total === null) throw api.failure(path, "the answer is not one of DefectDojo's lists");
    yield* items;
    if ((offset += items.length) >= total) return;
    if (items.length === 0) throw api.failure(path, `it gave only ${offset} of ${total} items`);
  }
}
