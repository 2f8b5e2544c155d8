import { asTexts, at } from '@trisage/text-streams';
import { architectureOf } from '../../common/extent';
import { fileLocation } from '../../common/locations';
import { label } from '../../common/texts';
import type { Extent } from '../../types';
import { filteredFixStates } from './ignore-rules';

/** What the ignored matches show to have been filtered out. */
export interface Filtered {
  fixStates: Set<string>;
  packages: Set<string>;
}

const PACKAGE_DATABASES = [
  'var/lib/dpkg/',
  'var/lib/rpm/',
  'lib/apk/db/',
  'usr/lib/apk/db/',
  'usr/lib/sysimage/rpm/',
];
const WILDCARD = /[*?[{]/;

export function extentOf(source: unknown, configuration: unknown, filtered: Filtered): Extent {
  const target = at(source, 'target');
  const fixStates = [...filtered.fixStates, ...fixStatesLeftOutBy(configuration)];
  const excluded = asTexts(at(configuration, 'exclude')).map((glob) =>
    fileLocation(glob).replace(/(?:\/\*{0,2}){1,3}$/, ''),
  );
  const folders = excluded.filter((path) => !WILDCARD.test(path));
  const patterns = excluded.filter((path) => WILDCARD.test(path)).sort();
  const hidesSystem = folders.some((folder) =>
    PACKAGE_DATABASES.some((path) => path.startsWith(`${folder}/`)),
  );
  return {
    architecture:
      architectureOf(at(target, 'architecture'), at(target, 'architectureVariant')) ??
      architectureOf(at(configuration, 'platform')),
    onlyFixable: fixStates.some((state) => state !== 'fixed') || undefined,
    // A flaw leaves such a report when a fix is published, whether or not it was installed.
    isIncomplete: fixStates.includes('fixed') || undefined,
    skipped: [...folders, ...filtered.packages],
    classes: hidesSystem ? ['library'] : undefined,
    // A pattern names no one place, so the scan closes only what scans with the same patterns showed.
    category: label(patterns.length > 0 ? `excluding ${patterns.join(' ')}` : null) ?? undefined,
  };
}

/** `--ignore-states` is written as `ignore-wontfix`. */
function fixStatesLeftOutBy(configuration: unknown): string[] {
  const listed = asTexts(at(configuration, 'ignore-wontfix')).flatMap((list) => asTexts(list.split(',')));
  return [
    ...listed,
    ...filteredFixStates(at(configuration, 'ignore')),
    ...(at(configuration, 'only-fixed') === true ? ['not-fixed'] : []),
    ...(at(configuration, 'only-notfixed') === true ? ['fixed'] : []),
  ];
}
