import { memoize } from '@trisage/collections';
import type { FixFacts } from '@trisage/scanner-parsers';
import { schemeOf, type VersionScheme } from '@trisage/versions';
import { canonicalPurl } from '../decisions/purl';

export interface Packaged {
  packageName: string | null;
  purls: string[];
  installedVersion: string | null;
  fixFacts?: FixFacts;
}

const SYSTEM_TYPE =
  /^(?:deb|rpm|apk|alpm|alpine|debian|ubuntu|red ?hat|centos|rocky|alma|amazon|oracle|fedora|photon|(?:open)?suse|sles|wolfi|chainguard|cbl-mariner|azurelinux|mageia|openeuler)/i;
/** A packager's revision, which tells the type where the report does not. */
const REVISIONS = [
  ['apk', /-r\d+$/],
  ['rpm', /\.(?:el|fc|amzn|ph)\d/],
  ['deb', /ubuntu|[+~.]deb\d|dfsg|^\d+:|^\d[\w.+~]*-\d[\d.]*(?:\+b\d+)?$/i],
] as const;

function typeOf({ packageName, purls, installedVersion, fixFacts }: Packaged): string | null {
  const hasNamespace = /[:/]/.test(packageName ?? '');
  return (
    canonicalPurl(purls[0] ?? '')?.type ??
    fixFacts?.ecosystem ??
    (hasNamespace ? null : REVISIONS.find(([, revision]) => revision.test(installedVersion ?? ''))?.[0]) ??
    null
  );
}

const schemeOfType = memoize((type: string | null) => schemeOf(type));

export function versionSchemeOf(packaged: Packaged): VersionScheme {
  return schemeOfType(typeOf(packaged));
}

/** Whether a distribution built it. Its versions are then the distribution's, not the maker's. */
export function isSystemPackage(packaged: Packaged): boolean {
  return SYSTEM_TYPE.test(typeOf(packaged) ?? '');
}
