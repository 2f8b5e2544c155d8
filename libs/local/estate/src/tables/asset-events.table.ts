import type { AssetEvent } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { LedgerTable } from '../ledger/ledger-table';

export type StoredEvent = AssetEvent & { assetId: number; importId: number | null };

export const ASSET_EVENTS: LedgerTable<StoredEvent> = {
  name: 'asset_event',
  columns: {
    asset_id: ['integer', ({ assetId }) => assetId],
    import_id: ['integer', ({ importId }) => importId],
    observation_ids: ['integer[]', observationIdsOf],
    body: ['json', (event) => ({ ...event, observationIds: undefined })],
  },
};

export function observationIdsOf(event: AssetEvent): number[] {
  return event.type === 'retirement' ? [] : event.observationIds;
}

export async function eventsOfAssets(sql: Sql, assets: readonly { id: number }[]): Promise<StoredEvent[]> {
  if (assets.length === 0) return [];
  const rows = await sql.query<{ body: string; observationIds: number[] }>(
    'SELECT body, observation_ids AS "observationIds" FROM asset_event WHERE asset_id = ANY($1) ORDER BY id',
    [assets.map(({ id }) => id)],
  );
  return rows.map(({ body, observationIds }) => ({ ...(JSON.parse(body) as StoredEvent), observationIds }));
}
