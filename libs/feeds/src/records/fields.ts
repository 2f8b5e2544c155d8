import { asObjects, asText, type JsonObject } from '@trisage/text-streams';

/** The objects under `key` in each parent. A loop, because `flatMap` is several times slower. */
export function childrenOf(parents: JsonObject[], key: string): JsonObject[] {
  const children: JsonObject[] = [];
  for (const parent of parents) {
    for (const child of asObjects(parent[key])) children.push(child);
  }
  return children;
}

/** The English text of a list of `{ lang, value }`, else the first. */
export function englishText(translations: unknown): string | null {
  const all = asObjects(translations);
  const english = all.find(({ lang }) => typeof lang === 'string' && /^en/i.test(lang));
  return asText(english?.['value']) ?? asText(all[0]?.['value']);
}
