import type { DistroRating } from '@trisage/cve-model';
import { asArray, asObject, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { packageLocation } from '../../common/locations';
import { type Advisory, type AffectedPackage, packageFinding } from '../../common/package-finding';
import { asCvssScore, preferredCvss, severityOfScore, statedSeverity } from '../../common/ratings';
import { label, prose } from '../../common/texts';
import { distroRatingOf } from '../../detection/stated';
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
    const advisory = advisoryOf(group, entries);
    if (!advisory) note('Vulnerabilities skipped for having no id');
    if (!advisory) return [];
    if (advisory.unrated) note('Findings with no rating of their own');
    const distroRating = group.isUnimportant
      ? 'negligible'
      : distroRatingIn(entries, group, at(installed, 'ecosystem'));
    return packageFinding(assetKey, { ...advisory, distroRating }, affectedPackage(installed, entries));
  });
}

function advisoryOf(
  { ids, aliases, maxSeverity, isUnimportant, records }: AliasGroup,
  entries: unknown[],
): Advisory | null {
  // The choice must not depend on the order of the ids, or the next scan could report a new finding.
  const sorted = [...ids].sort();
  const id = label(sorted.find((other) => other.startsWith('GHSA-')) ?? sorted[0]);
  if (id === null) return null;
  const texts = (...keys: string[]): string[] => records.flatMap((record) => asTexts(at(record, ...keys)));
  const otherIds = [...ids, ...aliases];

  const ratings = [...records, ...entries].flatMap((rated) => asObjects(at(rated, 'severity')));
  const cvss = preferredCvss(ratings.map((rating) => ({ score: null, vector: rating['score'] })));
  const words = [...texts('database_specific', 'severity'), ...ratings.map((rating) => rating['score'])];
  const severity =
    statedSeverity(maxSeverity) ??
    words.map(statedSeverity).find(Boolean) ??
    severityOfScore(cvss.cvssScore) ??
    entries.flatMap(ratingWordsOf).map(statedSeverity).find(Boolean) ??
    // Malware is never rated, and as information it would be hidden from the default views.
    (otherIds.some((other) => other.startsWith('MAL-')) ? 'critical' : null);
  return {
    id,
    // A distribution's advisory names its CVEs as `upstream`.
    otherIds: cveIdsIn(otherIds).length > 0 ? otherIds : [...otherIds, ...cveIdsIn(texts('upstream'))],
    title: label(texts('summary')[0]),
    description: prose(texts('details')[0]),
    cweIds: cweIdsIn(texts('database_specific', 'cwe_ids')),
    severity: severity ?? 'info',
    unrated: severity === null && !isUnimportant,
    cvssScore: cvss.cvssScore ?? asCvssScore(maxSeverity),
    cvssVector: cvss.cvssVector,
  };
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

function ratingWordsOf(entry: unknown): unknown[] {
  return ['urgency', 'ubuntu_priority', 'severity'].map((key) => at(entry, 'ecosystem_specific', key));
}

/** Debian rates each release's entry, and Ubuntu the entry or the record. */
function distroRatingIn(
  entries: unknown[],
  { records }: AliasGroup,
  ecosystem: unknown,
): DistroRating | null {
  const words = [
    ...entries.flatMap(ratingWordsOf),
    ...records.flatMap((record) => asObjects(record['severity'])).map((rating) => rating['score']),
  ];
  return words.map((word) => distroRatingOf(word, ecosystem)).find(Boolean) ?? null;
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
