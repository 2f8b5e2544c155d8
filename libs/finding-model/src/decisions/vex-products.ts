import { parseImageReference } from '@trisage/scanner-parsers';
import type { Asset } from '../assets/asset';
import type { Finding } from '../findings/finding';
import { canonicalName, decoded, parsePurl, type Purl } from './purl';
import type { VexProduct } from './vex-document';

// Hosts, sites and ports have no package URL.
const ASSET_URN = 'urn:trisage:asset:';
const LOCATION_URN = 'urn:trisage:location:';

/** As much of a finding as a VEX statement can be about. */
export interface VexSubject {
  details: Pick<
    Finding['details'],
    'rule' | 'cveIds' | 'aliases' | 'purls' | 'packageName' | 'installedVersion'
  >;
  history: Pick<Finding['history'], 'location'>;
  handling: Pick<Finding['handling'], 'decision'>;
  kevCveIds: string[];
}

/** How a statement names exactly this finding's place. */
export function productOf(asset: Asset, { details, history }: VexSubject): VexProduct {
  const encoded = encodeURIComponent(asset.name);
  const image = `pkg:oci/${encodeURIComponent(asset.name.split('/').at(-1) ?? '')}?repository_url=${encoded}`;
  return {
    id: asset.kind === 'image' ? image : ASSET_URN + encoded,
    subcomponents:
      details.purls.length > 0 ? details.purls : [LOCATION_URN + encodeURIComponent(history.location)],
  };
}

/** A product is the finding's asset, perhaps narrowed to some components, or else its package anywhere. */
export function coversFinding(products: readonly VexProduct[], asset: Asset, finding: VexSubject): boolean {
  const components: string[] = [];
  for (const { id, subcomponents } of products) {
    const isAsset = namesAsset(id, asset);
    if (isAsset && subcomponents.length === 0) return true;
    if (subcomponents.length === 0) components.push(id);
    else if (isAsset) components.push(...subcomponents);
  }
  if (components.includes(LOCATION_URN + encodeURIComponent(finding.history.location))) return true;
  const named = components.flatMap((id) => parsePurl(id) ?? []);
  // With two versions installed, a statement about one of them leaves the finding standing.
  const installed = installedPackages(finding);
  return installed.length > 0 && installed.every((one) => named.some((purl) => isSamePackage(purl, one)));
}

type Installed = Pick<Purl, 'name' | 'version'> & { type: string | null };

function installedPackages({ details: { purls, packageName, installedVersion } }: VexSubject): Installed[] {
  if (purls.length > 0 || !packageName) return purls.flatMap((purl) => parsePurl(purl) ?? []);
  const name = packageName.toLowerCase().replace(':', '/');
  return (installedVersion?.split(', ') ?? [null]).map((version) => ({ type: null, name, version }));
}

function isSamePackage(named: Purl, { type, name, version }: Installed): boolean {
  // Older reports have no package URL, and so neither an ecosystem nor a distribution's namespace.
  const isSameName =
    type === null
      ? named.name === canonicalName(named.type, name) ||
        (['deb', 'apk', 'rpm'].includes(named.type) && named.name.endsWith(`/${name}`))
      : named.type === type && named.name === name;
  // Grype writes an epoch into the version, and Trivy into a qualifier.
  const bare = (text: string | null): string | undefined => text?.replace(/^(?:v|\d+:)/, '');
  return isSameName && (named.version === null || bare(named.version) === bare(version));
}

function namesAsset(id: string, asset: Asset): boolean {
  const names = [asset.name, ...asset.aliases, ...asset.addresses].map((name) => name.toLowerCase());
  const purl = parsePurl(id);
  if (!purl) {
    const name = id.startsWith(ASSET_URN) ? decoded(id.slice(ASSET_URN.length)) : id;
    const image = asset.kind === 'image' ? parseImageReference(name) : null;
    return (
      names.includes(name.toLowerCase()) ||
      (!!image && names.includes(image.repository) && isSameBuild(image, asset))
    );
  }
  if (purl.type !== 'oci' && purl.type !== 'docker') {
    // A project goes by its own name, or by its repository's URL.
    return (
      asset.kind === 'project' && names.some((name) => name === purl.name || name.endsWith(`://${purl.name}`))
    );
  }
  const url = purl.qualifiers.get('repository_url');
  const spellings = url ? [url, `${url}/${purl.name}`] : [purl.name];
  const isNamed =
    spellings.some((spelling) => names.includes(parseImageReference(spelling)?.repository ?? '')) ||
    (!url && names.some((name) => name.endsWith(`/${purl.name}`)));
  const digest = purl.version?.startsWith('sha256:') ? purl.version : null;
  const tag = (digest ? null : purl.version) ?? purl.qualifiers.get('tag');
  return isNamed && asset.kind !== 'host' && isSameBuild({ digest, tag }, asset);
}

/** A statement about one build says nothing of another, nor of one that cannot be shown to be the same. */
function isSameBuild(named: { digest: string | null; tag: string | null }, { attributes }: Asset): boolean {
  const { digest, tag, imageId } = attributes;
  const namesNoBuild = named.digest === null && named.tag === null;
  if (namesNoBuild || (digest ?? tag ?? imageId) === undefined) return true;
  if (named.digest !== null && (digest !== undefined || named.digest === imageId))
    return named.digest === digest || named.digest === imageId;
  return named.tag === (tag ?? 'latest');
}
