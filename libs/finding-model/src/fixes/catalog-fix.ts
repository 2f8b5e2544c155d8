import { distinct } from '@trisage/collections';
import { compareVersions, versionFixingAll } from '@trisage/versions';
import type { FindingDetails } from '../findings/details';
import { isSystemPackage, versionSchemeOf } from './package-type';
import { productInTitle, productKeyOf, productOfCpe } from './product-names';
import { upgradeOf } from './solution-text';
import { upgradesAmong } from './upgrades';

/** The fixed versions that a CVE's record gives for the vulnerable product. */
export interface KnownFix {
  product: string;
  versions: string[];
}

export function knownFixOf(
  intel: { record: { products: readonly string[] }; fixedVersions: string[] } | undefined,
): KnownFix | null {
  const product = intel?.record.products[0];
  return product && intel.fixedVersions.length > 0 ? { product, versions: intel.fixedVersions } : null;
}

/** The CVEs whose records could give a fixed version that the scanner did not. */
export function cvesWantingFix(details: FindingDetails): string[] {
  const { cveIds, fixedVersion, installedVersion, solution, title } = details;
  if (fixedVersion !== null || installedVersion === null || cveIds.length === 0) return [];
  const isStated = solution !== null && (upgradeOf(solution, title, true)?.versions.length ?? 0) > 0;
  return isStated || isSystemPackage(details) ? [] : cveIds;
}

/** The versions above the installed one that fix all of a finding's CVEs, nearest first. */
export function catalogFixOf(details: FindingDetails, known: ReadonlyMap<string, KnownFix | null>): string[] {
  const cveIds = known.size === 0 ? [] : cvesWantingFix(details);
  if (cveIds.length === 0) return [];
  const scheme = versionSchemeOf(details);
  const lists = cveIds.map((id) => {
    const fix = known.get(id);
    return fix && isAbout(fix.product, details) ? upgradesAmong(fix.versions, details, scheme) : [];
  });
  const version = lists.every((list) => list.length > 0) ? versionFixingAll(lists, scheme) : null;
  if (version === null) return [];
  return [version, ...distinct(lists.flat()).filter((other) => compareVersions(other, version, scheme) > 0)];
}

/** "Apache Log4j2" is `org.apache.logging.log4j:log4j-core`, but not a package that only embeds it. */
function isAbout(product: string, { packageName, title, fixFacts }: FindingDetails): boolean {
  const plain = (name: string | null | undefined): string =>
    name?.toLowerCase().replace(/[^a-z\d]|\d+$/g, '') ?? '';
  const wanted = [product, productKeyOf(product), product.split(' ').slice(1).join(' ')].map(plain);
  const artifact = packageName
    ?.replace(/\/v\d+$/, '')
    .split(/[:/]/)
    .at(-1);
  const service = productOfCpe(fixFacts?.cpe ?? '') ?? productInTitle(title)?.name;
  const names = artifact
    ? [packageName, artifact, artifact.replace(/(?:-embed)?-core$/, '')]
    : [productKeyOf(service ?? '')];
  return names.map(plain).some((name) => name !== '' && wanted.includes(name));
}
