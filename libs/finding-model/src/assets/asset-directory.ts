import { distinct, getOrCreate, latestOf, maxBy } from '@trisage/collections';
import { nameKey } from '@trisage/text-streams';
import { type Asset, type AssetKind, type AssetNames, hasOldScans } from './asset';
import { addressesOf, isSameNamedHost, namesOf, shortName } from './host-names';
import { withoutLookalikes } from './lookalikes';

/** Something to find an asset for. With `anyKind`, a person named it, so a host of that name will do. */
export interface AssetClue extends AssetNames {
  kind: AssetKind;
  anyKind?: boolean;
  formerName?: string;
}

/** Coarse keys: assets that could be the same always share one. */
export function matchKeysOf(asset: AssetClue): string[] {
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

  find(clue: AssetClue): Asset | undefined {
    const ids = distinct(matchKeysOf(clue).flatMap((key) => [...(this.idsByKey.get(key) ?? [])]));
    const candidates = withoutLookalikes(
      ids.sort((a, b) => a - b).flatMap((id) => this.assets.get(id) ?? []),
      clue,
    );
    const hosts = candidates.filter(({ kind }) => kind === 'host');
    if (clue.kind === 'host') {
      const named = clue.anyKind
        ? candidates.find((asset) => asset.kind !== 'host' && isCalled(asset, clue.name))
        : undefined;
      return findHost(clue, hosts) ?? named ?? hosts.find((host) => wasCalled(host, clue));
    }

    // One repository is an image to one scanner and a project to another. Names that a person gave hold for any kind.
    const isAlike = ({ kind, declared }: Asset): boolean =>
      declared !== null ||
      (kind !== 'host' && (clue.anyKind === true || (kind === 'site') === (clue.kind === 'site')));
    return (
      candidates.find((asset) => isAlike(asset) && isCalled(asset, clue.name)) ??
      candidates.find((asset) => isAlike(asset) && wasCalled(asset, clue)) ??
      (clue.anyKind ? findHost(clue, hosts) : undefined)
    );
  }
}

function isCalled({ name, aliases }: Asset, wanted: string): boolean {
  return [name, ...aliases].some((known) => nameKey(known) === nameKey(wanted));
}

function wasCalled(asset: Asset, { formerName }: AssetClue): boolean {
  return formerName !== undefined && hasOldScans(asset) && isCalled(asset, formerName);
}

function findHost(clue: AssetClue, hosts: Asset[]): Asset | undefined {
  const addresses = addressesOf(clue);
  const sharesAddress = (host: Asset): boolean =>
    addressesOf(host).some((address) => addresses.includes(address));
  // Of the hosts that have had an address, the last one seen there has it now.
  const latestAtAddress = (among: Asset[]): Asset | undefined =>
    maxBy(
      among.filter(sharesAddress),
      (host) => latestOf(addresses.map((at) => host.addressSeenAt[at])) ?? '',
    );

  if (namesOf(clue).length === 0) {
    return addresses.length > 0 ? latestAtAddress(hosts) : hosts.find((host) => isCalled(host, clue.name));
  }
  const namesakes = hosts.filter((host) => isSameNamedHost(host, clue));
  if (namesakes.length > 0) return latestAtAddress(namesakes) ?? namesakes[0];
  return latestAtAddress(hosts.filter((host) => namesOf(host).length === 0));
}
