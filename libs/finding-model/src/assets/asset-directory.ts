import { distinct, getOrCreate, latestOf, maxBy } from '@trisage/collections';
import { nameKey } from '@trisage/text-streams';
import { type Asset, type AssetKind, type AssetNames, hasOldScans } from './asset';
import { addressesOf, isFullName, isSameNamedHost, namesOf, shortName } from './host-names';

/** The names by which to look up an asset. `anyKind` means that a person gave the name, so any kind may match. */
export interface AssetRef extends AssetNames {
  kind: AssetKind;
  anyKind?: boolean;
  formerName?: string;
}

/** Index keys for finding candidates. Two assets that could be the same always share a key. */
export function matchKeysOf(asset: AssetRef): string[] {
  const spellings = spellingsOf(asset);
  if (asset.kind !== 'host' && !asset.anyKind) return distinct(spellings);
  return distinct([...spellings, ...namesOf(asset).map(shortName).map(nameKey), ...addressesOf(asset)]);
}

type Index = Map<string, Set<number>>;

/** Finds which known asset a report or an inventory means. */
export class AssetDirectory {
  private readonly assets = new Map<number, Asset>();
  private readonly byName: Index = new Map();
  private readonly byShortName: Index = new Map();
  private readonly byAddress: Index = new Map();
  private readonly namelessByAddress: Index = new Map();

  constructor(assets: Iterable<Asset> = []) {
    for (const asset of assets) this.put(asset);
  }

  /** Adds an asset, or replaces it with a newer state. */
  put(asset: Asset): void {
    const enter = (index: Index, keys: string[]): void => {
      for (const key of keys) getOrCreate(index, key, () => new Set()).add(asset.id);
    };
    this.assets.set(asset.id, asset);
    enter(this.byName, spellingsOf(asset));
    if (asset.kind !== 'host') return;
    const [names, addresses] = [namesOf(asset).map(nameKey), addressesOf(asset)];
    enter(this.byName, names);
    enter(this.byShortName, names.map(shortName));
    enter(this.byAddress, addresses);
    if (names.length === 0) enter(this.namelessByAddress, addresses);
  }

  find(ref: AssetRef): Asset | undefined {
    const ids = distinct(this.candidatesFor(ref).flatMap((some) => [...some]));
    const candidates = withoutLookalikes(
      ids.sort((a, b) => a - b).flatMap((id) => this.assets.get(id) ?? []),
      ref,
    );
    const hosts = candidates.filter(({ kind }) => kind === 'host');
    if (ref.kind === 'host') {
      const named = ref.anyKind
        ? candidates.find((asset) => asset.kind !== 'host' && isCalled(asset, ref.name))
        : undefined;
      return findHost(ref, hosts) ?? named ?? hosts.find((host) => wasCalled(host, ref));
    }

    // One repository is an image to one scanner and a project to another. Names that a person gave hold for any kind.
    const isAlike = ({ kind, declared }: Asset): boolean =>
      declared !== null ||
      (kind !== 'host' && (ref.anyKind === true || (kind === 'site') === (ref.kind === 'site')));
    return (
      candidates.find((asset) => isAlike(asset) && isCalled(asset, ref.name)) ??
      candidates.find((asset) => isAlike(asset) && wasCalled(asset, ref)) ??
      (ref.anyKind ? findHost(ref, hosts) : undefined)
    );
  }

  /**
   * For a short name that `find` does not know: the one host whose full name begins with it. A person may mean that,
   * though a scanner does not. Where both have addresses, `find` has compared them already.
   */
  findByShortName(ref: AssetRef): Asset | 'ambiguous' | undefined {
    const ids = ref.kind === 'host' ? this.byShortName.get(nameKey(ref.name)) : undefined;
    if (!ids) return undefined;
    const hasAddress = ref.addresses.length > 0;
    if (ids.size > 1) return hasAddress ? undefined : 'ambiguous';
    const host = this.assets.get([...ids][0] ?? 0);
    return hasAddress && host && addressesOf(host).length > 0 ? undefined : host;
  }

  /** Thousands of hosts can share `www`, or one address, so neither alone makes a named host a candidate. */
  private candidatesFor(ref: AssetRef): Set<number>[] {
    const under = (index: Index, keys: string[]): Set<number>[] =>
      keys.flatMap((key) => index.get(key) ?? []);
    const spelt = under(this.byName, spellingsOf(ref));
    if (ref.kind !== 'host' && !ref.anyKind) return spelt;
    const [names, addresses] = [namesOf(ref).map(nameKey), addressesOf(ref)];
    if (names.length === 0) return [...spelt, ...under(this.byAddress, addresses)];
    const shortNames = names.map(shortName);
    const likely = [
      ...spelt,
      ...under(this.byName, distinct([...names, ...shortNames])),
      ...under(this.namelessByAddress, addresses),
    ];
    if (names.some(isFullName)) return likely;
    // A short name finds a full one only at the same address, so either list will do.
    const [alike, near] = [under(this.byShortName, shortNames), under(this.byAddress, addresses)];
    return [...likely, ...(sizeOf(alike) < sizeOf(near) ? alike : near)];
  }
}

function sizeOf(sets: readonly Set<number>[]): number {
  return sets.reduce((sum, { size }) => sum + size, 0);
}

function spellingsOf({ name, aliases, formerName }: AssetRef): string[] {
  return [name, ...aliases, ...(formerName ? [formerName] : [])].map(nameKey);
}

function isCalled({ name, aliases }: Asset, wanted: string, spelling = nameKey): boolean {
  return [name, ...aliases].some((known) => spelling(known) === spelling(wanted));
}

function wasCalled(asset: Asset, { formerName }: AssetRef): boolean {
  return formerName !== undefined && hasOldScans(asset) && isCalled(asset, formerName);
}

function findHost(ref: AssetRef, hosts: Asset[]): Asset | undefined {
  const addresses = addressesOf(ref);
  const wanted = new Set(addresses);
  const sharesAddress = (host: Asset): boolean => addressesOf(host).some((address) => wanted.has(address));
  // Of the hosts that have had an address, the last one seen there has it now.
  const latestAtAddress = (among: Asset[]): Asset | undefined =>
    maxBy(
      among.filter(sharesAddress),
      (host) => latestOf(addresses.map((at) => host.addressSeenAt[at])) ?? '',
    );

  if (namesOf(ref).length === 0) {
    return addresses.length > 0 ? latestAtAddress(hosts) : hosts.find((host) => isCalled(host, ref.name));
  }
  const sameNamed = hosts.filter((host) => isSameNamedHost(host, ref));
  if (sameNamed.length > 0) return latestAtAddress(sameNamed) ?? sameNamed[0];
  return latestAtAddress(hosts.filter((host) => namesOf(host).length === 0));
}

/** Release 0.1.0 made separate assets of look-alike names. A report goes to the one that has its exact spelling. */
function withoutLookalikes(assets: Asset[], { name }: AssetRef): Asset[] {
  const isExact = (asset: Asset): boolean => isCalled(asset, name, (text) => text.toLowerCase());
  if (assets.length < 2 || !assets.some(isExact)) return assets;
  return assets.filter((asset) => isExact(asset) || !isCalled(asset, name));
}
