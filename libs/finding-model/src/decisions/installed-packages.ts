import { distinct } from '@trisage/collections';
import type { Packaged } from '../fixes/package-type';
import { canonicalName, type CanonicalPurl, canonicalPurl } from './purl';
import { agreement, defaultOf, isDescriptive } from './qualifiers';

/** One version and build of a finding's package. `type` is null when no report gave a package URL. */
export interface Installed extends Omit<CanonicalPurl, 'type'> {
  type: string | null;
  /** Its package URL, or else its name and version. */
  id: string;
}

/** `mismatch` explains why a statement that names the right package or asset still does not apply. */
export type Match = boolean | { mismatch: string };

export function installedPackages({ purls, packageName, installedVersion }: Packaged): Installed[] {
  const versions = installedVersion?.split(', ') ?? [];
  const inEachVersion = (one: Installed): Installed[] =>
    one.version === null && versions.length > 0 ? versions.map((version) => atVersion(one, version)) : [one];
  const identified = purls.flatMap((id) => {
    const purl = canonicalPurl(id);
    return purl ? inEachVersion({ ...purl, id }) : [];
  });
  const [first] = identified;
  if (!first) {
    if (!packageName) return [];
    const name = packageName.toLowerCase().replace(':', '/');
    return inEachVersion({ type: null, name, version: null, qualifiers: new Map(), id: name });
  }
  // A scanner may report a version with no package URL. If the counts are equal, the versions only differ in spelling.
  const known = new Set(identified.map(({ version }) => bareVersion(version)));
  if (distinct(versions.map(bareVersion)).length <= known.size) return identified;
  const unidentified = versions.filter((version) => !known.has(bareVersion(version)));
  return [
    ...identified,
    ...unidentified.map((version) => atVersion({ ...first, qualifiers: new Map() }, version)),
  ];
}

function atVersion(one: Installed, version: string): Installed {
  const query = one.qualifiers.size > 0 ? /[?#].*/.exec(one.id)?.[0] : undefined;
  const id = one.type
    ? `pkg:${one.type}/${one.name.replaceAll('@', '%40')}@${encodeURIComponent(version)}${query ?? ''}`
    : `${one.name} ${version}`;
  return { ...one, version, id };
}

/** `all` are the finding's packages, since one scanner may state a qualifier that another leaves out. */
export function matchPackage(named: CanonicalPurl, one: Installed, all: readonly Installed[]): Match {
  if (
    !isSameName(named, one) ||
    (named.version !== null && bareVersion(named.version) !== bareVersion(one.version))
  )
    return false;
  const stated = new Map(named.qualifiers);
  const epoch = epochOf(named);
  if (epoch !== undefined) stated.set('epoch', epoch);
  const twins = all.filter(
    (other) => other !== one && bareVersion(other.version) === bareVersion(one.version),
  );

  for (const [qualifier, value] of stated) {
    if (isDescriptive(qualifier)) continue;
    const valueOf = (of: Installed): string | undefined =>
      (qualifier === 'epoch' ? epochOf(of) : of.qualifiers.get(qualifier)) ??
      defaultOf(named.type, qualifier);
    const verdict = agreement(qualifier, value, valueOf(one));
    const isShown =
      verdict === 'same' ||
      (verdict === 'unknown' && twins.some((twin) => agreement(qualifier, value, valueOf(twin)) === 'same'));
    if (!isShown) return mismatchOf(qualifier, value, valueOf(one));
  }
  return true;
}

export function mismatchOf(qualifier: string, stated: string, found: string | undefined): Match {
  const report = found === undefined ? `gives no ${qualifier}` : `gives ${qualifier}=${found}`;
  return { mismatch: `It is about ${qualifier}=${stated}, and the finding's report ${report}.` };
}

function isSameName(named: CanonicalPurl, { type, name }: Installed): boolean {
  // Older reports have no package URL, and so neither an ecosystem nor a distribution's namespace.
  return type === null
    ? named.name === canonicalName(named.type, name) ||
        (['deb', 'apk', 'rpm'].includes(named.type) && named.name.endsWith(`/${name}`))
    : named.type === type && named.name === name;
}

/** Grype writes an epoch into the version, and Trivy into a qualifier. */
function epochOf({ version, qualifiers }: Omit<CanonicalPurl, 'type'>): string | undefined {
  return /^(\d+):/.exec(version ?? '')?.[1] ?? qualifiers.get('epoch');
}

export function bareVersion(version: string | null): string | undefined {
  return version?.replace(/^(?:v|go|\d+:)/, '');
}
