import { parseImageReference, percentDecoded } from '@trisage/scanner-parsers';
import { nameKey } from '@trisage/text-streams';
import type { Asset } from '../assets/asset';
import type { Trail } from '../findings/history';
import { bareVersion, type Installed, type Match, mismatchOf } from './installed-packages';
import { canonicalPurl, type CanonicalPurl } from './purl';
import { agreement, architectureOf, bareUrl, isDescriptive } from './qualifiers';

// Hosts and sites have no package URL.
const ASSET_URN = 'urn:trisage:asset:';
/** A repository with no registry before it. A first part with a dot would be a registry, or an archive's name. */
const ON_DOCKER_HUB = /^(?!localhost\/|.*\.(?:tar|tar\.gz|tgz)$)(?:[a-z\d][a-z\d_-]*\/)?[a-z\d][a-z\d._-]*$/;

interface Build {
  digest: string | null;
  tag: string | null;
}

/** An asset, and where on it one installed package of a finding is. */
export interface Place extends FindingBuild {
  asset: Asset;
  installed: Installed | null;
}

const ARCHITECTURE = /(?<=^| )(?:arm64|arm|386|ppc64le|s390x|riscv64)(?= |$)/;

export type BuildTrail = Pick<Trail, 'scanner' | 'scope' | 'line' | 'gone' | 'lastSeen'>;

/** Which builds have a finding. The asset's tag and digest describe only its latest scan, which covers one line. */
interface FindingBuild {
  isOnlyInLatest: boolean;
  architecture?: string;
}

/** How a statement names the asset. */
export function productIdOf({ kind, name }: Asset): string {
  if (kind !== 'image') return ASSET_URN + encodeURIComponent(name);
  const url = ON_DOCKER_HUB.test(name)
    ? `index.docker.io/${name.includes('/') ? '' : 'library/'}${name}`
    : name;
  const parts = url.split('/').map(encodeURIComponent);
  return `pkg:oci/${parts.at(-1)}?repository_url=${parts.join('/')}`;
}

/** Whether a product is the asset. The installed package, if any, shows the architecture and the distribution. */
export function matchAsset(id: string, place: Place): Match {
  const { asset } = place;
  const names = namesOfAsset(asset);
  const purl = canonicalPurl(id);
  if (!purl) {
    const name = id.startsWith(ASSET_URN) ? percentDecoded(id.slice(ASSET_URN.length)) : id;
    const image = asset.kind === 'image' ? parseImageReference(name) : null;
    return (
      names.includes(nameKey(name)) ||
      (!!image && names.includes(image.repository) && matchBuild(image, place))
    );
  }
  if (purl.type !== 'oci' && purl.type !== 'docker') {
    // A project goes by its own name, or by its repository's URL.
    const isNamed = names.some((name) => name === purl.name || name.endsWith(`://${purl.name}`));
    if (asset.kind !== 'project' || !isNamed) return false;
    const { version } = asset.attributes;
    if (purl.version && version && bareVersion(purl.version) !== bareVersion(version))
      return mismatchOf('version', purl.version, version);
    return matchQualifiers([...purl.qualifiers], place);
  }
  if (asset.kind === 'host' || !namesImage(purl, names)) return false;

  const digest = purl.version?.startsWith('sha256:') ? purl.version : null;
  const build = matchBuild(
    { digest, tag: (digest ? null : purl.version) ?? purl.qualifiers.get('tag') ?? null },
    place,
  );
  if (build !== true) return build;
  const rest = [...purl.qualifiers].filter(([qualifier]) => !['repository_url', 'tag'].includes(qualifier));
  return matchQualifiers(rest, place, hasDigest(asset, digest));
}

function namesImage({ type, name, qualifiers }: CanonicalPurl, names: string[]): boolean {
  const url = qualifiers.get('repository_url');
  if (url && names.includes(nameKey(url))) return true;
  const spellings = url ? [bareUrl(url), `${bareUrl(url)}/${name}`] : [name];
  return (
    spellings.some((spelling) => names.includes(parseImageReference(spelling)?.repository ?? '')) ||
    // With no repository, `pkg:oci` may be anywhere, but `pkg:docker` means Docker Hub.
    (!url && type === 'oci' && names.some((known) => known.endsWith(`/${name}`)))
  );
}

function hasDigest({ attributes }: Asset, digest: string | null): boolean {
  return digest === attributes['digest'] || digest === attributes['imageId'];
}

/** A statement about one build applies only where the finding is known to be in that build. */
function matchBuild(named: Build, { asset, isOnlyInLatest }: Place): Match {
  if ((named.digest ?? named.tag) === null) return true;
  if (!isOnlyInLatest)
    return {
      mismatch: 'It is about one build, and the finding cannot be shown to be in no other line of the image.',
    };
  const { digest, tag, imageId } = asset.attributes;
  const hasNoBuilds = asset.kind !== 'image' && (digest ?? tag ?? imageId) === undefined;
  if (hasNoBuilds || hasDigest(asset, named.digest)) return true;
  if (named.digest !== null && (digest !== undefined || named.tag === null))
    return mismatchOf('digest', named.digest, digest);
  return named.tag === (tag ?? 'latest') || mismatchOf('tag', named.tag ?? '', tag);
}

/** When the digest matches, only a qualifier that the report contradicts prevents a match. */
function matchQualifiers(stated: [string, string][], place: Place, isSameBuild = false): Match {
  for (const [qualifier, value] of stated) {
    if (isDescriptive(qualifier)) continue;
    const found = shownFor(qualifier, place);
    const verdict = agreement(qualifier, value, found);
    if (verdict === 'different' || (verdict === 'unknown' && !isSameBuild))
      return mismatchOf(qualifier, value, found);
  }
  return true;
}

function shownFor(
  qualifier: string,
  { asset: { attributes }, installed, architecture }: Place,
): string | undefined {
  const ofPackage = installed?.qualifiers.get(qualifier);
  if (qualifier === 'distro') return ofPackage;
  if (qualifier !== 'arch') return Object.hasOwn(attributes, qualifier) ? attributes[qualifier] : undefined;
  const isPortable = ofPackage === undefined || ['all', 'source', 'src'].includes(architectureOf(ofPackage));
  return isPortable ? architecture : ofPackage;
}

export function buildOf({ lines = [], lastScanAt }: Asset, trails: readonly BuildTrail[] = []): FindingBuild {
  const live = trails.filter(({ gone }) => !gone);
  const places = new Set(
    live.map(({ scanner, scope, line = '' }) => `${scope === scanner ? '' : scope}\n${line}`),
  );
  const isLatest =
    lines.filter((line) => line.lastScanAt === lastScanAt).length === 1 &&
    live.some(({ lastSeen }) => lastSeen === lastScanAt);
  return {
    isOnlyInLatest: lines.length <= 1 || (places.size === 1 && isLatest),
    architecture: places.size === 1 ? ARCHITECTURE.exec(live[0]?.line ?? '')?.[0] : undefined,
  };
}

/** The names of which an asset must have one to be this product. Null when the id alone does not tell. */
export function assetNamesIn(id: string): string[] | null {
  if (!id.startsWith(ASSET_URN)) return null;
  const name = percentDecoded(id.slice(ASSET_URN.length));
  return [nameKey(name), parseImageReference(name)?.repository ?? ''];
}

export function namesOfAsset({ name, aliases, addresses }: Asset): string[] {
  return [name, ...aliases, ...addresses].map(nameKey);
}
