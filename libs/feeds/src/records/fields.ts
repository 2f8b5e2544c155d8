import { asObjects } from '@trisage/text-streams';

export type Fields = Record<string, unknown>;

/** The objects under `key` in each parent. A loop, because `flatMap` is several times slower. */
export function childrenOf(parents: Fields[], key: string): Fields[] {
  const children: Fields[] = [];
  for (const parent of parents) {
    for (const child of asObjects(parent[key])) children.push(child);
  }
  return children;
}
