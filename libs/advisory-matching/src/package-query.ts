import { type Component, packageOfPurl, parsePurl, type Purl } from '@trisage/scanner-parsers';
import { type Distribution, DISTRIBUTIONS, languageOfType, packageKeyOf, type Release } from './ecosystems';

/** Each completes "Not checked, because". */
export const UNCHECKED_REASONS = {
  no_purl: 'the package URL is missing',
  unknown_type: 'no advisories are published for that kind of package',
  unknown_distribution: 'the distribution is not stated, or publishes no advisories that Trisage reads',
  unknown_release: "the distribution's release is not stated",
  unknown_source: 'the source package, by which advisories go, is not stated',
  no_version: 'the exact version is not stated',
  not_loaded: 'the advisories for the ecosystem or release are not loaded',
} as const;

export type UncheckedReason = keyof typeof UNCHECKED_REASONS;

/** What to look up for a component. A system package goes by what it was built from, with its epoch. */
export interface PackageQuery extends Release {
  package: string;
  version: string;
  /** Its own name is tried, which finds its advisories only if its source has that name too. */
  isSourceUnknown?: true;
}

const SYSTEM_TYPES = new Map(Object.entries({ deb: 'deb', rpm: 'rpm', apk: 'apk', alpine: 'apk' }));
/** Not a range, a wildcard or a branch. */
const EXACT_VERSION = /^v?\d(?!.*\.[xX]$)[\w.+~:!^-]*$/;
const SOURCE_RPM = /^(.+)-[^-]+-[^-]+\.(?:no)?src\.rpm$/;

/** Or the reason why the component cannot be looked up. */
export function packageQueryOf(component: Component): PackageQuery | UncheckedReason {
  const purl = parsePurl(component.purl);
  if (!purl) return 'no_purl';
  if (SYSTEM_TYPES.has(purl.type)) return systemQueryOf(component, purl);
  const ecosystem = languageOfType(purl.type);
  if (!ecosystem) return 'unknown_type';
  const version = languageVersionOf(ecosystem, purl.version ?? component.version ?? '');
  if (version === null) return 'no_version';
  const name = ecosystem === 'Go' ? component.name : (packageOfPurl(component.purl)?.name ?? component.name);
  return { ecosystem, release: null, package: packageKeyOf(ecosystem, name), version };
}

function languageVersionOf(ecosystem: string, stated: string): string | null {
  if (ecosystem === 'Maven') return /^(?=.*\d)[\w.+-]+$/.test(stated) ? stated : null;
  // Go's own version reads `go1.21rc2`, or `go1.22.1 X:boringcrypto`.
  const version =
    ecosystem === 'Go'
      ? stated.replace(/^go| X:.*$/g, '').replace(/^(\d+\.\d+)(rc|beta)/, '$1.0-$2.')
      : stated;
  // `v4` is a tag that moves, and a commit cannot be put in order.
  if (ecosystem === 'GitHub Actions' && !/^v?\d+\.\d+\.\d+/.test(version)) return null;
  return EXACT_VERSION.test(version) ? version.replace(/^v/, '') : null;
}

function systemQueryOf(component: Component, purl: Purl): PackageQuery | UncheckedReason {
  const stated = [
    purl.qualifiers.get('distro'),
    component.distro,
    purl.qualifiers.get('distro_name'),
  ].flatMap((text) => text?.toLowerCase() ?? []);
  const distribution = distributionOf(purl, stated);
  if (!distribution) return 'unknown_distribution';
  const release = distribution.releaseInVersion
    ? stated.map((text) => releaseIn(text, distribution)).find(Boolean)
    : null;
  if (release === undefined) return 'unknown_release';

  const source = distribution.namesBinaries ? undefined : (sourceOf(purl) ?? component.source);
  const own = purl.version ?? component.version ?? '';
  const epoch = purl.qualifiers.get('epoch');
  const version = source?.version ?? (epoch && !own.includes(':') ? `${epoch}:${own}` : own);
  // Without its release, an RPM would seem older than every fix of its own version.
  if (!EXACT_VERSION.test(version) || (distribution.type === 'rpm' && !version.includes('-')))
    return 'no_version';
  const ecosystem = distribution.name;
  const isSourceUnknown = component.isSourceUnknown && !distribution.namesBinaries && !distribution.namesBoth;
  const key = packageKeyOf(ecosystem, source?.name ?? purl.name);
  return { ecosystem, release, package: key, version, ...(isSourceUnknown && { isSourceUnknown }) };
}

/** The first name that is stated decides, so that CentOS is not taken for the distribution that it derives from. */
function distributionOf({ type, namespace }: Purl, stated: readonly string[]): Distribution | undefined {
  const ofType = DISTRIBUTIONS.filter((one) => one.type === SYSTEM_TYPES.get(type));
  const [name = type] = [...stated, namespace.toLowerCase()].filter((text) => /^[a-z]/.test(text));
  return ofType.find(({ knownAs, codenames = {} }) => knownAs.test(name) || Object.hasOwn(codenames, name));
}

function releaseIn(text: string, { releaseInVersion, codenames = {} }: Distribution): string | undefined {
  const codename = text.slice(text.lastIndexOf('-') + 1);
  if (Object.hasOwn(codenames, codename)) return codenames[codename];
  return releaseInVersion?.exec(text.replace(/^\D*/, ''))?.[0];
}

/** Syft writes `name`, `name@version`, or a source RPM's file name. */
function sourceOf({ qualifiers }: Purl): Component['source'] {
  const [name, version = null] = qualifiers.get('upstream')?.split('@') ?? [];
  return name ? { name: SOURCE_RPM.exec(name)?.[1] ?? name, version } : undefined;
}
