import { inBatches } from '@trisage/collections';
import type { Asset, AssetKind, AssetRef } from '@trisage/finding-model';
import { type Page, pageOf } from '@trisage/server/http';
import { type Conditions, notFound, type Sql } from '@trisage/server/platform';
import { type Band, bandOf } from '@trisage/tris-scoring';
import type { EstateSource } from '../estate-source';
import { assetById, assetsById, assetsLike, selectAssets } from '../tables/assets.table';
import { assetConditions } from '../tables/finding-filter';
import { type AssetWork, workOnAssets } from './asset-work';
import { type AssetRisk, riskiestFirst } from './summaries/asset-risks';
import type { SummaryCache } from './summaries/summary-cache';

const READ_BATCH = 500;

export interface AssetFilter {
  id?: number;
  importId?: number;
  state?: 'active' | 'retired' | 'all';
  kind?: AssetKind;
  owner?: string;
  team?: string;
  tag?: string;
  q?: string;
}

export interface AssetView extends Omit<
  Asset,
  'declared' | 'addressSeenAt' | 'latestScans' | 'lastEventAt' | 'lines' | 'hasOldScans' | 'componentLists'
> {
  lines: { name: string; lastScanAt: string }[];
  retired: boolean;
  openFindings: number;
  bands: Record<Band, number>;
  /** Null for an asset that no scan has reached. */
  riskScore: number | null;
  band: Band | null;
}

export class AssetReader {
  constructor(
    private readonly source: EstateSource,
    private readonly risks: SummaryCache<AssetRisk>,
  ) {}

  /** Riskiest first. */
  page(query: AssetFilter & Page): Promise<{ total: number; assets: AssetView[] }> {
    return this.risks.read(this.source, conditionsOf(query), async (risks, sql) => ({
      total: risks.length,
      assets: await viewsOf(sql, risks, query),
    }));
  }

  /** Those of a page that have open findings, each with what there is to do. */
  pageWithWork(
    query: AssetFilter & Page,
    mostActions: number,
  ): Promise<(AssetWork & { asset: AssetView })[]> {
    return this.risks.read(this.source, conditionsOf(query), async (risks, sql) => {
      const assets = await viewsOf(sql, risks, query);
      const works = await workOnAssets(
        sql,
        assets.map(({ id }) => id),
        mostActions,
      );
      return assets.flatMap((asset) => {
        const work = works.get(asset.id);
        return work ? { ...work, asset } : [];
      });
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
  all(): Promise<Asset[]> {
    return selectAssets(this.source, 'ORDER BY name, id');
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
}

async function viewsOf(sql: Sql, risks: readonly AssetRisk[], page: Page): Promise<AssetView[]> {
  const views: AssetView[] = [];
  for (const shown of inBatches(pageOf(risks.toSorted(riskiestFirst), page), READ_BATCH)) {
    const assets = await assetsById(
      sql,
      shown.map(({ assetId }) => assetId),
    );
    views.push(...shown.flatMap((risk) => viewOf(assets.get(risk.assetId), risk) ?? []));
  }
  return views;
}

function viewOf(
  asset: Asset | undefined,
  { ACT, ATTEND, TRACK, MONITOR, riskScore }: AssetRisk,
): AssetView | null {
  if (!asset) return null;
  const {
    declared,
    addressSeenAt,
    latestScans,
    lastEventAt,
    lines = [],
    hasOldScans,
    componentLists,
    ...shown
  } = asset;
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

function conditionsOf({
  id,
  importId,
  state = 'active',
  kind,
  owner,
  team,
  tag,
  q,
}: AssetFilter): Conditions {
  return assetConditions({ owner, team, tag })
    .given(id, (value) => `a.id = ${value}`)
    .given(importId, (value) => `a.id IN (SELECT asset_id FROM asset_event WHERE import_id = ${value})`)
    .given(state === 'all' ? undefined : state === 'retired', (value) => `a.retired = ${value}`)
    .given(kind, (value) => `a.kind = ${value}`)
    .containsWords(q, `array_to_string(a.match_keys, ' ')`);
}
