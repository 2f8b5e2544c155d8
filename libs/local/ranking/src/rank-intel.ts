import type { Catalog, Freshness } from '@trisage/server/catalog';
import type { Signals } from '@trisage/tris-scoring';
import { type CveNotes, notesOf } from './listed-finding';

/** What ranking needs to know. */
export interface RankIntel {
  freshness(): Promise<Freshness>;
  /** Answers for every id. */
  signalsOf(ids: readonly string[]): Promise<Map<string, Signals>>;
  notesOf(ids: readonly string[]): Promise<Map<string, CveNotes>>;
}

export function catalogIntel(catalog: Catalog): RankIntel {
  return {
    freshness: () => catalog.freshness(),
    signalsOf: (ids) => catalog.signalsOf(ids),
    notesOf: async (ids) =>
      new Map([...(await catalog.findAll(ids))].map(([id, intel]) => [id, notesOf(intel)])),
  };
}
