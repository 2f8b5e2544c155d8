import { compareText } from '@trisage/collections';
import { SCHEMES, type VersionScheme } from './schemes/registry';

export function sortKeyOf(version: string, scheme: VersionScheme): string {
  return SCHEMES[scheme].sortKey(version.trim());
}

/** Negative if `a` is older than `b`, and zero if they name one version. Any text has its place. */
export function compareVersions(a: string, b: string, scheme: VersionScheme = 'generic'): number {
  return compareText(sortKeyOf(a, scheme), sortKeyOf(b, scheme));
}

/** Lowest first. Of several spellings of one version, the first is kept. */
export function sortDistinct(versions: Iterable<string>, scheme: VersionScheme): string[] {
  const byKey = new Map<string, string>();
  for (const version of versions) {
    const key = sortKeyOf(version, scheme);
    if (!byKey.has(key)) byKey.set(key, version);
  }
  return [...byKey].sort(([a], [b]) => compareText(a, b)).map(([, version]) => version);
}
