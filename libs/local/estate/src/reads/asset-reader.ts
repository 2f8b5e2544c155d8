import { compareText } from '@trisage/collections';
import {
  type Asset,
  type AssetRef,
  type AssetKind,
  assetRiskScore,
  POINTS_TO_DOUBLE,
} from '@trisage/finding-model';
import { type Page, pageOf } from '@trisage/server/http';
import { Conditions, notFound } from '@trisage/server/platform';
import { type Band, bandOf } from '@trisage/tris-scoring';
import type { EstateSource } from '../estate-source';
import { eventsOfAssets, type StoredEvent } from '../tables/asset-events.table';
import { assetById, assetsById, assetsLike, selectAssets } from '../tables/assets.table';

export interface AssetFilter {
  id?: number;
  importId?: number;
  state?: 'active' | 'retired' | 'all';
  kind?: AssetKind;
  owner?: string;
  tag?: string;
  q?: string;
}

export interface AssetView extends Omit<
  Asset,
  'declared' | 'addressSeenAt' | 'latestScans' | 'lastEventAt' | 'lines' | 'hasOldScans'
> {
  lines: { name: string; lastScanAt: string }[];
  retired: boolean;
  openFindings: number;
  bands: Record<Band, number>;
  /** Null for an asset that no scan has reached. */
  riskScore: number | null;
  band: Band | null;
}

type RiskRow = Record<Band, number> & { id: number; name: string; worst: number | null; risk: number | null };

export class AssetReader {
  constructor(private readonly source: EstateSource) {}

  /** Riskiest first. */
  async page(query: AssetFilter & Page): Promise<{ total: number; assets: AssetView[] }> {
    const { where, values } = conditionsOf(query);
    return this.source.snapshot(async (sql) => {
      const rows = await sql.query<RiskRow>(
        `SELECT a.id, a.name, max(f.score) AS worst, sum(100 * power(2, (f.score - 100) / ${POINTS_TO_DOUBLE})) AS risk,
           count(*) FILTER (WHERE f.band = 'ACT') AS "ACT", count(*) FILTER (WHERE f.band = 'ATTEND') AS "ATTEND",
           count(*) FILTER (WHERE f.band = 'TRACK') AS "TRACK", count(*) FILTER (WHERE f.band = 'MONITOR') AS "MONITOR"
         FROM asset a LEFT JOIN finding f ON f.asset_id = a.id AND f.state = 'open' AND NOT f.informational
         ${where} GROUP BY a.id, a.name`,
        values,
      );
      const ranked = rows
        .map((row) => ({
          ...row,
          riskScore: row.worst === null || row.risk === null ? 0 : assetRiskScore(row.worst, row.risk),
        }))
        .sort(
          (a, b) =>
            b.riskScore - a.riskScore ||
            (b.worst ?? -1) - (a.worst ?? -1) ||
            // Rounded, since the order of a sum moves its last digits.
            Math.fround(b.risk ?? 0) - Math.fround(a.risk ?? 0) ||
            compareText(a.name, b.name) ||
            a.id - b.id,
        );
      const shown = pageOf(ranked, query);
      const assets = await assetsById(
        sql,
        shown.map(({ id }) => id),
      );
      return { total: rows.length, assets: shown.flatMap((row) => viewOf(assets.get(row.id), row) ?? []) };
    });
  }

  async one(id: number): Promise<AssetView> {
    const [asset] = (await this.page({ id, state: 'all' })).assets;
    if (!asset) throw notFound(`There is no asset ${id}.`);
    return asset;
  }

  get(id: number): Promise<Asset> {
    return assetById(this.source, id);
  }

  byIds(ids: readonly number[]): Promise<Map<number, Asset>> {
    return assetsById(this.source, ids);
  }

  /** In name order, retired ones too. */
  all({ tag }: Pick<AssetFilter, 'tag'> = {}): Promise<Asset[]> {
    const { where, values } = conditionsOf({ tag, state: 'all' });
    return selectAssets(this.source, `a ${where} ORDER BY name, id`, values);
  }

  /** Every asset that one of the clues could mean. */
  matching(refs: readonly AssetRef[]): Promise<Asset[]> {
    return assetsLike(this.source, refs);
  }

  /** The active assets that have one of these lower-case words as a name, an address or a host's short name. */
  named(words: readonly string[], limit: number): Promise<Asset[]> {
    return selectAssets(
      this.source,
      `WHERE NOT retired AND (match_keys && $1 OR (name ~* '^[a-z]' AND split_part(lower(name), '.', 1) = ANY($1)))
       ORDER BY match_keys && $1 DESC, name LIMIT $2`,
      [words, limit],
    );
  }

  /** Their scans and retirements. */
  eventsOf(assets: readonly Asset[]): Promise<StoredEvent[]> {
    return eventsOfAssets(this.source, assets);
  }
}

function viewOf(
  asset: Asset | undefined,
  { ACT, ATTEND, TRACK, MONITOR, riskScore }: RiskRow & { riskScore: number },
): AssetView | null {
  if (!asset) return null;
  const { declared, addressSeenAt, latestScans, lastEventAt, lines = [], hasOldScans, ...shown } = asset;
  const openFindings = ACT + ATTEND + TRACK + MONITOR;
  return {
    ...shown,
    lines: lines.map(({ name, lastScanAt }) => ({ name, lastScanAt })),
    retired: asset.retiredAt !== null,
    openFindings,
    bands: { ACT, ATTEND, TRACK, MONITOR },
    riskScore: asset.lastScanAt === null && openFindings === 0 ? null : riskScore,
    band: openFindings === 0 ? null : bandOf(riskScore),
  };
}

function conditionsOf({ id, importId, state = 'active', kind, owner, tag, q }: AssetFilter): Conditions {
  return new Conditions()
    .given(id, (value) => `a.id = ${value}`)
    .given(importId, (value) => `a.id IN (SELECT asset_id FROM asset_event WHERE import_id = ${value})`)
    .given(state === 'all' ? undefined : state === 'retired', (value) => `a.retired = ${value}`)
    .given(kind, (value) => `a.kind = ${value}`)
    .given(owner, (value) => `lower(a.owner) = lower(${value})`)
    .given(tag?.toLowerCase(), (value) => `${value} = ANY(a.tags)`)
    .containsWords(q, `array_to_string(a.match_keys, ' ')`);
}
