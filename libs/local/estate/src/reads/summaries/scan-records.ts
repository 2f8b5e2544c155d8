import { groupBy } from '@trisage/collections';
import type { AssetEvent } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import { assetsById } from '../../tables/assets.table';
import { timelinesOf, type TimelineGroup } from '../remediation-record';
import type { SummaryFilter } from './summary-cache';

export interface ScanEntry {
  at: string;
  importId: number;
  reachable: boolean;
  isAuthenticated: boolean;
  /** Null unless it is an approved vendor's scan, which fails if it shows anything rated medium or worse. */
  vendorResult: 'passed' | 'failed' | null;
}

export interface ScanHistory {
  assetId: number;
  name: string;
  isHost: boolean;
  /** An inventory names it. */
  isDeclared: boolean;
  isInternetFacing: boolean;
  /** The oldest first. */
  scans: ScanEntry[];
  /** Of the whole asset, not of one of its lines. */
  retirements: { at: string; decidedAt: string }[];
}

/** What the evidence for any period is worked out from. */
export interface AssetRecord extends ScanHistory {
  timelines: TimelineGroup[];
}

export async function summariseRecords(sql: Sql, { assetIds }: SummaryFilter): Promise<AssetRecord[]> {
  const rows = await sql.query<
    { assetId: number; body: string } & Pick<ScanEntry, 'importId' | 'vendorResult'>
  >(
    `SELECT e.asset_id AS "assetId", e.import_id AS "importId", e.body,
       CASE WHEN (SELECT body LIKE '%"approvedVendor":true%' FROM scan_import WHERE id = e.import_id) THEN
         CASE WHEN EXISTS (SELECT FROM observation WHERE id = ANY(e.observation_ids) AND severity IN ('critical', 'high', 'medium'))
         THEN 'failed' ELSE 'passed' END
       END AS "vendorResult"
     FROM asset_event e WHERE e.asset_id = ANY($1) ORDER BY e.id`,
    [assetIds],
  );
  const events = groupBy(rows, ({ assetId }) => assetId);
  const timelines = await timelinesOf(sql, assetIds);
  return [...(await assetsById(sql, assetIds)).values()].map(({ id, name, kind, declared, context }) => {
    const [scans, retirements]: [ScanEntry[], ScanHistory['retirements']] = [[], []];
    for (const { body, importId, vendorResult } of events.get(id) ?? []) {
      const event = JSON.parse(body) as AssetEvent;
      const { at } = event;
      if (event.type === 'scan' && event.rematchOf !== undefined) continue;
      if (event.type === 'scan')
        scans.push({
          at,
          importId,
          reachable: event.reachable,
          isAuthenticated: event.credentials === 'used',
          vendorResult,
        });
      else if (event.type === 'retirement' && !event.line)
        retirements.push({ at, decidedAt: event.decidedAt });
    }
    return {
      assetId: id,
      name,
      isHost: kind === 'host',
      isDeclared: declared !== null,
      isInternetFacing: Boolean(context.internet_facing),
      scans: scans.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)),
      retirements,
      timelines: timelines.get(id) ?? [],
    };
  });
}
