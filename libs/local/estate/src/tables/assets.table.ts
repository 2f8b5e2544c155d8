import { distinct } from '@trisage/collections';
import { type Asset, type AssetRef, type Finding, matchKeysOf } from '@trisage/finding-model';
import { notFound, type Sql } from '@trisage/server/platform';
import { type LedgerTable, selectBodies } from '../ledger/ledger-table';

export const ASSETS: LedgerTable<Asset> = {
  name: 'asset',
  columns: {
    name: ['text', ({ name }) => name],
    kind: ['text', ({ kind }) => kind],
    owner: ['text', ({ owner }) => owner],
    tags: ['text[]', ({ tags }) => tags],
    context: ['json', ({ context }) => context],
    retired: ['boolean', ({ retiredAt }) => retiredAt !== null],
    last_scan_at: ['timestamptz', ({ lastScanAt }) => lastScanAt],
    latest_scans: ['json', ({ latestScans }) => latestScans],
    match_keys: ['text[]', matchKeysOf],
    body: ['json', (asset) => asset],
  },
};

/** `clause` follows `FROM asset`. */
export function selectAssets(sql: Sql, clause: string, values: readonly unknown[] = []): Promise<Asset[]> {
  return selectBodies(sql, ASSETS, clause, values);
}

export async function assetById(sql: Sql, id: number): Promise<Asset> {
  const [asset] = await selectAssets(sql, 'WHERE id = $1', [id]);
  if (!asset) throw notFound(`There is no asset ${id}.`);
  return asset;
}

export async function assetsById(sql: Sql, ids: readonly number[]): Promise<Map<number, Asset>> {
  const assets = await selectAssets(sql, 'WHERE id = ANY($1)', [distinct(ids)]);
  return new Map(assets.map((asset) => [asset.id, asset]));
}

const SHARES_KEY = 'WHERE EXISTS (SELECT FROM unnest(match_keys) AS key WHERE key = ANY($1))';

/** Every asset that one of the clues could mean. */
export function assetsLike(sql: Sql, refs: readonly AssetRef[]): Promise<Asset[]> {
  return selectAssets(sql, SHARES_KEY, [distinct(refs.flatMap(matchKeysOf))]);
}

/** All the keys of those assets. */
export async function matchKeysLike(sql: Sql, refs: readonly AssetRef[]): Promise<string[]> {
  const rows = await sql.query<{ key: string }>(`SELECT unnest(match_keys) AS key FROM asset ${SHARES_KEY}`, [
    distinct(refs.flatMap(matchKeysOf)),
  ]);
  return rows.map(({ key }) => key);
}

/** Each stored finding with its asset, in the shape that a revision starts from. */
export async function withAssets(
  sql: Sql,
  findings: readonly Finding[],
): Promise<{ previous: Finding; asset: Asset }[]> {
  const assets = await assetsById(
    sql,
    findings.map(({ assetId }) => assetId),
  );
  return findings.flatMap((previous) => {
    const asset = assets.get(previous.assetId);
    return asset ? [{ previous, asset }] : [];
  });
}
