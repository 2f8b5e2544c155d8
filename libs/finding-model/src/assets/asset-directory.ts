import { distinct, getOrCreate, latestOf, maxBy } from '@trisage/collections';
import { nameKey } from '@trisage/text-streams';
import { type Asset, type AssetKind, type AssetNames, hasOldScans } from './asset';
import { addressesOf, isSameNamedHost, namesOf, shortName } from './host-names';

/** The names by which to look up an asset. `anyKind` means that a person gave the name, so any kind may match. */
export interface AssetRef extends AssetNames {
  kind: AssetKind;
  anyKind?: boolean;
  formerName?: string;
}

/** Index keys for finding candidates. Two assets that could be the same always share a key. */
export function matchKeysOf(asset: AssetRef): string[] {
  const spellings = [asset.name, ...asset.aliases, ...(asset.formerName ? [asset.formerName] : [])].map(
    nameKey,
  );
  if (asset.kind !== 'host' && !asset.anyKind) return distinct(spellings);
  return distinct([...spellings, ...namesOf(asset).map(shortName).map(nameKey), ...addressesOf(asset)]);
}

/** Finds which known asset a report or an inventory means. */
export class AssetDirectory {
  private readonly assets = new Map<number, Asset>();
  private readonly idsByKey = new Map<string, Set<number>>();

  constructor(assets: Iterable<Asset> = []) {
    for (const asset of assets) this.put(asset);
  }

  /** Adds an asset, or replaces it with a newer state. */
  put(asset: Asset): void {
    this.assets.set(asset.id, asset);
    for (const key of matchKeysOf(asset)) getOrCreate(this.idsByKey, key, () => new Set()).add(asset.id);
  }

  find(ref: AssetRef): Asset | undefined {
    const ids = distinct(matchKeysOf(ref).flatMap((key) => [...(this.idsByKey.get(key) ?? [])]));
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
}

function isCalled({ name, aliases }: Asset, wanted: string, spelling = nameKey): boolean {
  return [name, ...aliases].some((known) => spelling(known) === spelling(wanted));
}

function wasCalled(asset: Asset, { formerName }: AssetRef): boolean {
  return formerName !== undefined && hasOldScans(asset) && isCalled(asset, formerName);
}

function findHost(ref: AssetRef, hosts: Asset[]): Asset | undefined {
  const addresses = addressesOf(ref);
  const sharesAddress = (host: Asset): boolean =>
    addressesOf(host).some((address) => addresses.includes(address));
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
