import { compareText, distinct } from '@trisage/collections';

export function sortedTexts(texts: Iterable<string>): string[] {
  return distinct(texts).sort(compareText);
}

/** Distinct items in the order of their keys, so that the order in which files arrived leaves no trace. */
export function canonical<T>(items: readonly T[], keyOf: (item: T) => unknown[]): T[] {
  const byKey = new Map(items.map((item) => [JSON.stringify(keyOf(item)), item]));
  return [...byKey].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
}
