import { Matcher, UNCHECKED_REASONS } from '@trisage/advisory-matching';
import { compareText, distinct, getOrCreate } from '@trisage/collections';
import type { Component } from '@trisage/scanner-parsers';
import type { Advisories } from '@trisage/server/catalog';
import { type Page, rangeOf } from '@trisage/server/http';
import { compareVersions } from '@trisage/versions';
import type { EstateSource } from '../estate-source';
import { componentsById, type StoredComponent } from '../tables/components.table';
import { assetConditions, type Ownership } from '../tables/finding-filter';
import { type ComponentFilter, filterComponents } from './component-filter';
import type { AssetComponents, AssetList } from './summaries/asset-components';
import type { SummaryCache } from './summaries/summary-cache';

const MOST_VERSIONS = 100;

export interface ComponentView extends Pick<AssetList, 'line' | 'source' | 'listedAt'> {
  assetId: number;
  asset: string;
  owner: string | null;
  purl: string | null;
  cpe: string | null;
  name: string;
  version: string | null;
  path: string | null;
  checked: boolean;
  notCheckedBecause: string | null;
  advisories: string[];
}

export interface VersionInUse {
  name: string;
  version: string | null;
  assets: number;
}

export interface ComponentPage {
  total: number;
  assets: number;
  notChecked: number;
  versions: VersionInUse[];
  components: ComponentView[];
}

/** One component on one asset. */
export interface ComponentUse {
  asset: AssetComponents;
  list: AssetList;
  component: Component;
}

type AssetChoice = Ownership & { assetIds?: readonly number[] };

/** The components of one list that pass a filter. */
interface Selection {
  asset: AssetComponents;
  list: AssetList;
  ids: Int32Array;
}

/** What the assets run. */
export class ComponentReader {
  constructor(
    private readonly source: EstateSource,
    private readonly summaries: SummaryCache<AssetComponents>,
    private readonly advisories: Advisories,
  ) {}

  /** By the assets' names, and then the components'. */
  async page(query: Ownership & ComponentFilter & Page): Promise<ComponentPage> {
    const passing = await filterComponents(this.source, this.advisories, query);
    const byId = passing && new Map(passing.map((stored) => [stored.id, stored]));
    const selections = await this.select(query, byId && [...byId.keys()]);
    const loaded = new Set(await this.advisories.loadedReleases());
    const sum = (countOf: (one: Selection) => number): number =>
      selections.reduce((all, one) => all + countOf(one), 0);
    const checkedIn = ({ list, ids }: Selection): number =>
      byId
        ? ids.filter((id) => loaded.has(byId.get(id)?.release ?? '')).length
        : Object.entries(list.releases).reduce(
            (all, [release, count]) => all + (loaded.has(release) ? count : 0),
            0,
          );
    const total = sum(({ ids }) => ids.length);
    return {
      total,
      assets: distinct(selections.map(({ asset }) => asset)).length,
      notChecked: total - sum(checkedIn),
      versions: byId && (query.q ?? query.cve) ? versionsIn(selections, byId) : [],
      components: await this.viewsOf(windowIn(selections, query)),
    };
  }

  /** All that pass, for a filter that few do. */
  async uses(query: AssetChoice & ComponentFilter): Promise<ComponentUse[]> {
    const passing = (await filterComponents(this.source, this.advisories, query)) ?? [];
    const byId = new Map(passing.map(({ id, component }) => [id, component]));
    const selections = byId.size > 0 ? await this.select(query, [...byId.keys()]) : [];
    return selections.flatMap(({ asset, list, ids }) =>
      [...ids].map((id) => ({ asset, list, component: byId.get(id) as Component })),
    );
  }

  /** The assets that have one of the components in a list that is matched. */
  async matchedAssetsWith(componentIds: readonly number[]): Promise<number[]> {
    const selections = await this.select({}, componentIds);
    return distinct(selections.flatMap(({ asset, list }) => (list.isMatched ? asset.assetId : [])));
  }

  private select(choice: AssetChoice, componentIds: readonly number[] | null): Promise<Selection[]> {
    const isWanted = new Uint8Array(1 + (componentIds ?? []).reduce((most, id) => Math.max(most, id), 0));
    for (const id of componentIds ?? []) isWanted[id] = 1;
    const conditions = assetConditions(choice).given(choice.assetIds, (value) => `a.id = ANY(${value})`);
    return this.summaries.read(this.source, conditions, async (assets) =>
      assets
        .flatMap((asset) =>
          asset.lists.map((list) => ({
            asset,
            list,
            ids: componentIds ? among(list.componentIds, isWanted) : list.componentIds,
          })),
        )
        .filter(({ ids }) => ids.length > 0)
        .sort((a, b) => compareText(a.asset.name, b.asset.name)),
    );
  }

  private async viewsOf(
    rows: readonly (Omit<Selection, 'ids'> & { id: number })[],
  ): Promise<ComponentView[]> {
    const stored = await componentsById(this.source, distinct(rows.map(({ id }) => id)));
    const matches = await new Matcher(this.advisories).match(
      rows.map(({ id }) => stored.get(id) as Component),
    );
    return matches.map(({ component: { purl, cpe, name, version, path }, unchecked, advisoryIds }, at) => {
      const { asset, list } = rows[at] as (typeof rows)[number];
      return {
        assetId: asset.assetId,
        asset: asset.name,
        owner: asset.owner,
        line: list.line,
        source: list.source,
        listedAt: list.listedAt,
        purl,
        cpe: cpe ?? null,
        name,
        version,
        path: path ?? null,
        checked: unchecked === null,
        notCheckedBecause: unchecked && UNCHECKED_REASONS[unchecked],
        advisories: advisoryIds,
      };
    });
  }
}

const NONE = new Int32Array();

/** A plain loop, since a search passes over every component of every asset. */
function among(ids: Int32Array, isWanted: Uint8Array): Int32Array {
  const found: number[] = [];
  for (let at = 0; at < ids.length; at++) {
    const id = ids[at] as number;
    if (id < isWanted.length && isWanted[id]) found.push(id);
  }
  return found.length > 0 ? Int32Array.from(found) : NONE;
}

function windowIn(selections: readonly Selection[], page: Page): (Omit<Selection, 'ids'> & { id: number })[] {
  const { skip, take } = rangeOf(page);
  let passed = 0;
  return selections.flatMap(({ asset, list, ids }) => {
    const [from, to] = [Math.max(0, skip - passed), Math.max(0, skip + take - passed)];
    passed += ids.length;
    return from < to && from < ids.length
      ? [...ids.subarray(from, to)].map((id) => ({ asset, list, id }))
      : [];
  });
}

/** The most used ones, by name and then by version. */
function versionsIn(
  selections: readonly Selection[],
  byId: ReadonlyMap<number, StoredComponent>,
): VersionInUse[] {
  const found = new Map<string, { name: string; version: string | null; assetIds: Set<number> }>();
  for (const { asset, ids } of selections)
    for (const id of ids) {
      const { name, version } = (byId.get(id) as StoredComponent).component;
      getOrCreate(found, `${name} ${version}`, () => ({ name, version, assetIds: new Set() })).assetIds.add(
        asset.assetId,
      );
    }
  return [...found.values()]
    .map(({ name, version, assetIds }) => ({ name, version, assets: assetIds.size }))
    .sort((a, b) => b.assets - a.assets)
    .slice(0, MOST_VERSIONS)
    .sort((a, b) => compareText(a.name, b.name) || compareVersions(a.version ?? '', b.version ?? ''));
}
