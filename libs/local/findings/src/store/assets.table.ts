import { distinct } from '@trisage/collections';
import { type Asset, type AssetClue, matchKeysOf } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { LedgerTable } from '../ledger/ledger-table';

export const ASSETS: LedgerTable<Asset> = {
  name: 'asset',
  columns: {
    name: ['text', ({ name }) => name],
    kind: ['text', ({ kind }) => kind],
    owner: ['text', ({ owner }) => owner],
    tags: ['text[]', ({ tags }) => tags],
    context: ['json', ({ context }) => context],
    retired: ['boolean', ({ retiredAt }) => retiredAt !== null],
    match_keys: ['text[]', matchKeysOf],
    body: ['json', (asset) => asset],
  },
};

/** `clause` follows `FROM asset`. */
export async function selectAssets(
  sql: Sql,
  clause: string,
  values: readonly unknown[] = [],
): Promise<Asset[]> {
  const rows = await sql.query<{ body: string }>(`SELECT body FROM asset ${clause}`, values);
  return rows.map(({ body }) => JSON.parse(body) as Asset);
}

export async function assetsById(sql: Sql, ids: readonly number[]): Promise<Map<number, Asset>> {
  const assets = await selectAssets(sql, 'WHERE id = ANY($1)', [distinct(ids)]);
  return new Map(assets.map((asset) => [asset.id, asset]));
}

/** Every asset that one of the clues could mean. */
export function assetsLike(sql: Sql, clues: readonly AssetClue[]): Promise<Asset[]> {
  const sharesKey = 'EXISTS (SELECT FROM unnest(match_keys) AS key WHERE key = ANY($1))';
  return selectAssets(sql, `WHERE ${sharesKey}`, [distinct(clues.flatMap(matchKeysOf))]);
}
