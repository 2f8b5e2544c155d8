import { memoize } from '@trisage/collections';
import { compareVersions, fixesAbove, type VersionScheme } from '@trisage/versions';
import type { Packaged } from './package-type';

/** Above every installed copy. With none known, only the highest is sure to be no downgrade. */
export function upgradesAmong(
  versions: readonly string[],
  { installedVersion }: Pick<Packaged, 'installedVersion'>,
  scheme: VersionScheme,
): string[] {
  return upgradesOf(versions.join(', '), installedVersion, scheme);
}

const upgradesOf = memoize((versions: string, installed: string | null, scheme: VersionScheme): string[] => {
  const highest = installed
    ?.split(', ')
    .sort((a, b) => compareVersions(a, b, scheme))
    .at(-1);
  const above = fixesAbove(versions, highest ?? null, scheme);
  return highest === undefined ? above.slice(-1) : above;
});
