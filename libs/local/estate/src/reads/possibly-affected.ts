import type { ProductClaim } from '@trisage/advisory-matching';
import { distinct, getOrCreate, groupByEach } from '@trisage/collections';
import { parseCpe } from '@trisage/cve-model';
import type { Component } from '@trisage/scanner-parsers';
import type { EstateSource } from '../estate-source';
import type { IntelSource } from '../intel-source';
import { assetConditions, type Ownership } from '../tables/finding-filter';
import type { ComponentReader } from './component-reader';

const NAMED_ASSETS = 20;

/** An asset that runs a product which a CVE names, and has no finding of that CVE. */
export interface PossiblyAffected {
  assetId: number;
  asset: string;
  owner: string | null;
  product: string;
  version: string | null;
  source: ProductClaim['source'];
}

/** An exploited CVE, with the assets that were found to be possibly affected by it. */
export interface ExploitedProduct {
  cveId: string;
  at: string;
  reason: string;
  assetCount: number;
  /** The first few by name. */
  assets: string[];
}

export class PossiblyAffectedReader {
  constructor(
    private readonly source: EstateSource,
    private readonly components: ComponentReader,
    private readonly intel: IntelSource,
  ) {}

  /** By the assets' names. */
  async by(cveId: string): Promise<PossiblyAffected[]> {
    return (await this.byEach(await this.intel.claimsOf([cveId]))).get(cveId) ?? [];
  }

  async byEach(
    claims: ReadonlyMap<string, ProductClaim[]>,
    assetIds?: readonly number[],
  ): Promise<Map<string, PossiblyAffected[]>> {
    const all = [...claims].flatMap(([cveId, own]) => own.map((claim) => ({ cveId, claim })));
    const uses =
      all.length > 0 ? await this.components.uses({ claims: all.map(({ claim }) => claim), assetIds }) : [];
    const byProduct = groupByEach(all, ({ claim }) => claim.products);
    const byName = all.filter(({ claim }) => claim.names.length > 0);
    const covering = new Map<Component, typeof all>();
    const found = new Map<string, Map<number, PossiblyAffected>>();
    for (const { asset, component } of uses) {
      const product = parseCpe(component.cpe ?? '')?.product.toLowerCase() ?? '';
      const candidates = (): typeof all =>
        [...byName, ...(byProduct.get(product) ?? [])].filter(({ claim }) => claim.covers(component));
      for (const { cveId, claim } of getOrCreate(covering, component, candidates)) {
        const { assetId, name, owner } = asset;
        const { version } = component;
        getOrCreate(
          getOrCreate(found, cveId, () => new Map()),
          assetId,
          () => ({ assetId, asset: name, owner, product: component.name, version, source: claim.source }),
        );
      }
    }
    for (const { assetId, cveId } of await this.withFindings(found)) found.get(cveId)?.delete(assetId);
    return new Map([...found].map(([cveId, assets]) => [cveId, [...assets.values()]]));
  }

  /** Latest first. `after` and `upTo` are positions in the event log. */
  exploited(
    query: Ownership & { since?: string; after?: number; upTo?: number },
  ): Promise<ExploitedProduct[]> {
    const { where, values } = assetConditions(query)
      .given(query.since, (value) => `e.at >= ${value}`)
      .given(query.after, (value) => `e.position > ${value}`)
      .given(query.upTo, (value) => `e.position <= ${value}`);
    return this.source.query<ExploitedProduct>(
      `SELECT e.cve_id AS "cveId", max(e.at) AS at, min(e.reason) AS reason, count(*) AS "assetCount",
         (array_agg(a.name ORDER BY a.name))[1:${NAMED_ASSETS}] AS assets
       FROM exploited_product e JOIN asset a ON a.id = e.asset_id ${where} GROUP BY 1 ORDER BY 2 DESC, 1 DESC`,
      values,
    );
  }

  /** A finding says more, whatever was decided about it. */
  private async withFindings(
    found: ReadonlyMap<string, Map<number, unknown>>,
  ): Promise<{ assetId: number; cveId: string }[]> {
    if (found.size === 0) return [];
    return this.source.query(
      `SELECT DISTINCT asset_id AS "assetId", cve AS "cveId" FROM finding, unnest(cve_ids) AS cve
       WHERE asset_id = ANY($1) AND cve_ids <> '{}' AND cve_ids && $2 AND closed_at IS NULL AND cve = ANY($2)`,
      [distinct([...found.values()].flatMap((assets) => [...assets.keys()])), [...found.keys()]],
    );
  }
}
