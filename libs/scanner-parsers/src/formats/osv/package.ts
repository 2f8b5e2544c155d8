import { asArray, asObject, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { cveIdsIn } from '../../common/identifiers';
import { packageLocation } from '../../common/locations';
import { osvAdvisory } from '../../common/osv-advisory';
import { type Advisory, type AffectedPackage, packageFinding } from '../../common/package-finding';
import { label } from '../../common/texts';
import type { ScannerFinding } from '../../types';
import { type AliasGroup, aliasGroupsOf } from './groups';

type Note = (what: string) => void;

/** One finding per alias group of an element of `packages`. */
export function findingsOf(entry: unknown, assetKey: string, note: Note): ScannerFinding[] {
  if (!asObject(entry)) note('Packages skipped for not being objects');
  asArray(at(entry, 'license_violations')).forEach(() => note('Licence findings left out'));
  return aliasGroupsOf(entry).flatMap((group) => {
    const installed = at(entry, 'package');
    const entries = entriesAbout(installed, group);
    const advisory = advisoryOf(group, entries, at(installed, 'ecosystem'));
    if (!advisory) note('Vulnerabilities skipped for having no id');
    if (!advisory) return [];
    if (advisory.unrated) note('Findings with no rating of their own');
    return packageFinding(assetKey, advisory, affectedPackage(installed, entries));
  });
}

function advisoryOf(
  { ids, aliases, maxSeverity, isUnimportant, records }: AliasGroup,
  entries: unknown[],
  ecosystem: unknown,
): Advisory | null {
  // The choice must not depend on the order of the ids, or the next scan could report a new finding.
  const sorted = [...ids].sort();
  const id = label(sorted.find((other) => other.startsWith('GHSA-')) ?? sorted[0]);
  if (id === null) return null;
  const names = [...ids, ...aliases];
  // A distribution's advisory names its CVEs as `upstream`.
  const upstream = cveIdsIn(records.flatMap((record) => asTexts(record['upstream'])));
  const otherIds = cveIdsIn(names).length > 0 ? names : [...names, ...upstream];
  const advisory = osvAdvisory({ id, otherIds, records, entries, ecosystem, maxSeverity });
  return isUnimportant ? { ...advisory, unrated: false, distroRating: 'negligible' } : advisory;
}

/** The advisories' `affected` entries for this package and release. */
function entriesAbout(installed: unknown, { records }: AliasGroup): JsonObject[] {
  const name = label(at(installed, 'name'));
  const ecosystem = label(at(installed, 'ecosystem'));
  const spelt = (other: string | null): string => packageLocation(other ?? '', ecosystem);
  const named = records
    .flatMap((record) => asObjects(record['affected']))
    .filter((entry) => spelt(label(at(entry, 'package', 'name'))) === spelt(name));
  // One advisory lists the fixes for every release of a distribution, which may add `:LTS` to its name.
  const ofRelease = (release: string | null): typeof named =>
    named.filter((entry) => {
      const other = label(at(entry, 'package', 'ecosystem'));
      return release === null || other === null || `${other}:`.startsWith(`${release}:`);
    });
  const own = ofRelease(ecosystem);
  // Ubuntu publishes an older release's fixes only for subscribers, under a name of their own.
  const pro = ecosystem?.replace(/^Ubuntu:(?!Pro)/, 'Ubuntu:Pro:') ?? null;
  return pro === ecosystem || fixesIn(own).length > 0 ? own : [...own, ...ofRelease(pro)];
}

function affectedPackage(installed: unknown, entries: unknown[]): AffectedPackage {
  return {
    // For a system package, `name` is the source package; other scanners name the installed one.
    name: label(at(installed, 'os_package_name')) ?? label(at(installed, 'name')),
    ecosystem: label(at(installed, 'ecosystem')),
    purl: label(asTexts(entries.map((entry) => at(entry, 'package', 'purl')))[0]),
    path: null,
    version: label(at(installed, 'version')) ?? label(at(installed, 'commit')),
    fixedVersions: fixesIn(entries),
  };
}

function fixesIn(entries: readonly unknown[]): string[] {
  const events = entries
    .flatMap((entry) => asObjects(at(entry, 'ranges')))
    .flatMap((range) => (range['type'] === 'GIT' ? [] : asObjects(range['events'])));
  return asTexts(events.map((event) => event['fixed']));
}
