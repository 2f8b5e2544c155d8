import { distinct } from '@trisage/collections';
import type { ScannedAsset } from '@trisage/scanner-parsers';
import { checkLimit } from '@trisage/text-streams';
import type { AssetContext } from '@trisage/tris-scoring';
import { type AssetLine, linesAfter, lineScansOf } from '../closing/line-scans';
import { isPastPullRequest } from '../closing/lines';
import { type CurrentList, listsAfter } from '../components/list-refs';
import { type AssetEvent, lineOfKey, scanSourceKey } from '../reports/scan';
import { isFullName, namesOf } from './host-names';

export type AssetKind = ScannedAsset['kind'];
export const ASSET_KINDS: readonly AssetKind[] = ['host', 'image', 'site', 'project'];

/** What an asset is known by. */
export interface AssetNames {
  name: string;
  aliases: string[];
  addresses: string[];
}

/** What people say about an asset. */
export interface AssetSettings {
  owner: string | null;
  tags: string[];
  context: AssetContext;
}

export interface Asset extends AssetNames, AssetSettings {
  id: number;
  kind: AssetKind;
  /** The names that a person gave or confirmed. Imports keep them, and only replace an address with a host name. */
  declared: AssetNames | null;
  /** When each address was last seen to be this asset's. */
  addressSeenAt: Record<string, string>;
  os: string | null;
  attributes: Record<string, string>;
  /** The time of each scan source's latest scan, except for old pull requests. Stored findings refer to it. */
  latestScans: Record<string, string>;
  /** Absent on an asset that release 0.1.0 stored, until its history is replayed. */
  lines?: AssetLine[];
  hasOldScans?: true;
  /** The current list from each source, for each line. */
  componentLists?: CurrentList[];
  lastScanAt: string | null;
  lastCredentialedScanAt: string | null;
  /** The time of the latest event. An event that is not newer than this causes the history to be replayed. */
  lastEventAt: string | null;
  retiredAt: string | null;
}

/** Whether the asset has scans that release 0.1.0 stored, without recording what they covered. */
export function hasOldScans(asset: Asset): boolean {
  return asset.hasOldScans ?? (asset.lines === undefined && asset.lastEventAt !== null);
}

export function settingsOf({ owner, tags, context }: AssetSettings): AssetSettings {
  return { owner, tags, context };
}

export function newAsset(id: number, kind: AssetKind, names: AssetNames): Asset {
  return {
    id,
    kind,
    name: names.name,
    aliases: [...names.aliases],
    addresses: [...names.addresses],
    declared: null,
    owner: null,
    tags: [],
    context: {},
    addressSeenAt: {},
    os: null,
    attributes: {},
    latestScans: {},
    lines: [],
    lastScanAt: null,
    lastCredentialedScanAt: null,
    lastEventAt: null,
    retiredAt: null,
  };
}

/** The asset without anything that scans added to it, ready for its history to be replayed. */
export function unscanned(asset: Asset, firstSeenAs: ScannedAsset | undefined): Asset {
  const { id, kind, declared, owner, tags, context } = asset;
  const names = declared ?? { name: firstSeenAs?.name ?? asset.name, aliases: [], addresses: [] };
  return { ...newAsset(id, kind, names), declared, owner, tags, context };
}

/** Events must come in time order. */
export function afterEvent(before: Asset, event: AssetEvent): Asset {
  if (event.type === 'manual') {
    const isOpened = event.action === 'enter' || event.action === 'reopen';
    const retiredAt = isOpened ? null : before.retiredAt;
    return event.seenAs.reduce<Asset>(withNamesOf, { ...before, lastEventAt: event.at, retiredAt });
  }
  const componentLists = listsAfter(before.componentLists, event);
  const asset = componentLists ? { ...before, componentLists } : before;
  const lines = linesAfter(asset.lines ?? [], event);
  if (event.type === 'retirement')
    return {
      ...asset,
      lines,
      lastEventAt: event.at,
      retiredAt: event.line ? asset.retiredAt : event.decidedAt,
    };
  const next = event.seenAs.reduce<Asset>(withNamesOf, {
    ...asset,
    latestScans: {
      ...Object.fromEntries(
        Object.entries(asset.latestScans).filter(
          ([key, at]) => !isPastPullRequest(lineOfKey(key), at, event.at),
        ),
      ),
      ...Object.fromEntries(lineScansOf(event).map((lineScan) => [scanSourceKey(lineScan), event.at])),
    },
    lines,
    ...(!event.sections && { hasOldScans: true }),
    lastEventAt: event.at,
  });
  if (!event.reachable || event.rematchOf !== undefined) return next;
  const addresses = event.seenAs.flatMap((seen) => seen.addresses);
  return {
    ...next,
    addressSeenAt: {
      ...asset.addressSeenAt,
      ...Object.fromEntries(addresses.map((address) => [address, event.at])),
    },
    os: event.seenAs.find(({ os }) => os)?.os ?? asset.os,
    attributes:
      event.seenAs.find(({ attributes }) => Object.keys(attributes).length > 0)?.attributes ??
      asset.attributes,
    lastScanAt: event.at,
    lastCredentialedScanAt: event.credentials === 'used' ? event.at : asset.lastCredentialedScanAt,
    retiredAt: null,
  };
}

/** Adds the names and addresses. A host moves from an address to a name, and from a short name to a full one. */
export function withNamesOf(asset: Asset, seen: Omit<AssetNames, 'name'> & { name: string | null }): Asset {
  if (asset.kind !== 'host') return asset;
  const names = distinct([...namesOf(asset), ...namesOf(seen)]);
  const best = names.find(isFullName) ?? names[0] ?? asset.name;
  const keepsName =
    (asset.declared !== null && namesOf({ name: asset.name, aliases: [] }).length > 0) ||
    best === asset.name.toLowerCase();
  const name = keepsName ? asset.name : best;
  return {
    ...asset,
    name,
    aliases: names.filter((other) => other !== name.toLowerCase()),
    addresses: distinct([...asset.addresses, ...seen.addresses]),
  };
}

/** Only what one file adds is limited, so that an asset can gather more names over the years. */
export function checkNamesAdded(before: AssetNames, after: AssetNames): void {
  const countOf = ({ aliases, addresses }: AssetNames): number => aliases.length + addresses.length;
  checkLimit('assetNames', countOf(after) - countOf(before));
}
