import { compareText, distinct, getOrCreate } from '@trisage/collections';
import { findCveIds } from '@trisage/cve-model';
import { asArray, asObjects, asText, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { isDistribution, packageKeyOf, releaseKeyOf, releaseOfOsv } from './ecosystems';
import { placeInRange, type Range, readRange } from './ranges';

const MAX_NAME_CHARS = 300;
const MAX_DETAILS_CHARS = 4_001;
const RATING_KEYS = ['urgency', 'ubuntu_priority', 'severity'];
const CEILING = /^(<=?) ?(\S+)$/;

/** What an OSV record says of its flaw. The fields that rate it keep OSV's names and shapes. */
export interface Advisory {
  id: string;
  aliases: string[];
  /** The CVEs that a distribution's advisory fixes. They may be several flaws, so they are no aliases. */
  covers: string[];
  summary?: string;
  details?: string;
  severity: { score: string }[];
  database_specific: { severity: string[]; cwe_ids: string[] };
}

/** The affected versions in one release of a distribution, or in an ecosystem that has none. */
export interface AffectedVersions {
  release?: string;
  ranges: Range[];
  /** Those that no range holds. */
  versions?: string[];
  /** Where the ranges are only a placeholder with no end, the bounds that the publisher states beside them. */
  statedRanges?: Range[];
  ecosystem_specific?: Record<string, string>;
  severity?: Advisory['severity'];
}

/** What one advisory says of one package. */
export interface AffectedPackage {
  package: string;
  advisory: string;
  entries: AffectedVersions[];
}

export interface AdvisoryRecord {
  advisory: Advisory;
  /** Empty once it is withdrawn. */
  affected: AffectedPackage[];
  /** As `releaseKeyOf` spells them. */
  releases: string[];
}

/** Reads an OSV record, in today's shape or an older one. `onBadRange` hears of each range that is left out. */
export function readAdvisoryRecord(id: string, record: JsonObject, onBadRange: () => void): AdvisoryRecord {
  const packages = new Map<string, Map<string, AffectedVersions>>();
  const releases = new Set<string>();
  let isOfDistribution = false;
  for (const entry of record['withdrawn'] ? [] : asObjects(record['affected'])) {
    const name = asText(at(entry, 'package', 'name'));
    const where = releaseOfOsv(asText(at(entry, 'package', 'ecosystem')) ?? '');
    if (!where || !name || name.length > MAX_NAME_CHARS) continue;
    isOfDistribution ||= isDistribution(where.ecosystem);
    releases.add(releaseKeyOf(where));
    const versions = {
      ...(where.release && { release: where.release }),
      ...versionsOf(entry, where.ecosystem, onBadRange),
    };
    // Red Hat repeats an entry for each of a release's repositories.
    getOrCreate(packages, packageKeyOf(where.ecosystem, name), () => new Map()).set(
      JSON.stringify(versions),
      versions,
    );
  }
  return {
    advisory: advisoryOf(id, record, isOfDistribution),
    affected: [...packages]
      .sort(([a], [b]) => compareText(a, b))
      .map(([key, entries]) => ({ package: key, advisory: id, entries: [...entries.values()] })),
    releases: [...releases],
  };
}

function advisoryOf(id: string, record: JsonObject, isOfDistribution: boolean): Advisory {
  const [upstream, related] = [asTexts(record['upstream']), asTexts(record['related'])];
  // `DEBIAN-CVE-2024-1234` is that CVE as one distribution tracks it.
  const ownCve = /(?:^|-)(CVE-\d{4}-\d+)$/.exec(id)?.[1];
  const aliases = distinct([...asTexts(record['aliases']), ...(ownCve ? [ownCve] : [])]).filter(
    (one) => one !== id,
  );
  // Before `upstream` existed, distributions gave their CVEs as related.
  const named = ownCve ? [] : upstream.length > 0 || !isOfDistribution ? upstream : related;
  const cves = findCveIds([...named, ...(isOfDistribution && !ownCve ? aliases : [])].join(' '));
  const covers = cves.length > 0 ? cves : named.filter((name) => name.startsWith('GHSA-'));
  return {
    id,
    aliases: isOfDistribution ? aliases.filter((alias) => !covers.includes(alias)) : aliases,
    covers,
    summary: asText(record['summary'])?.slice(0, MAX_NAME_CHARS + 1),
    details: asText(asText(record['details'])?.slice(0, MAX_DETAILS_CHARS)) ?? undefined,
    severity: scoresOf(record),
    database_specific: {
      severity: asTexts(at(record, 'database_specific', 'severity')),
      cwe_ids: asTexts(at(record, 'database_specific', 'cwe_ids')),
    },
  };
}

function scoresOf(rated: JsonObject): Advisory['severity'] {
  return asTexts(asObjects(rated['severity']).map(({ score }) => score)).map((score) => ({ score }));
}

function versionsOf(entry: JsonObject, ecosystem: string, onBadRange: () => void): AffectedVersions {
  // Commits cannot be put in order without the repository.
  const ranges = asArray(entry['ranges'])
    .filter((range) => at(range, 'type') !== 'GIT')
    .flatMap((range) => {
      const read = readRange(range, ecosystem);
      if (!read) onBadRange();
      return read ? [read] : [];
    });
  // A distribution's list only spells out its ranges, at great length.
  const listed = ranges.length > 0 && isDistribution(ecosystem) ? [] : asTexts(entry['versions']);
  const versions = listed.filter(
    (version) => !ranges.some((range) => placeInRange(range, ecosystem, version)),
  );
  const isEndless = ranges.length > 0 && ranges.flat().every(([type]) => type === 'introduced');
  const statedRanges = isEndless ? statedRangesOf(entry, ecosystem) : [];
  const ratings = RATING_KEYS.flatMap((key) =>
    asTexts(at(entry, 'ecosystem_specific', key)).map((word) => [key, word] as const),
  );
  return {
    ranges,
    ...(versions.length > 0 && { versions }),
    ...(statedRanges.length > 0 && { statedRanges }),
    ...(ratings.length > 0 && { ecosystem_specific: Object.fromEntries(ratings) }),
    ...(entry['severity'] !== undefined && { severity: scoresOf(entry) }),
  };
}

/** Go's database and GitHub's each have a field for a bound that they could not put in the range. */
function statedRangesOf(entry: JsonObject, ecosystem: string): Range[] {
  const known = asText(at(entry, 'database_specific', 'last_known_affected_version_range'));
  const [, operator, ceiling] = CEILING.exec(known ?? '') ?? [];
  // "At most 1.2" only says which versions were tried. "Below 1.3" names a fix.
  if (operator === '<' && ceiling)
    return [
      [
        ['introduced', '0'],
        ['fixed', ceiling],
      ],
    ];
  return asArray(at(entry, 'ecosystem_specific', 'custom_ranges')).flatMap((range) => {
    const read = readRange(range, ecosystem);
    return read ? [read] : [];
  });
}
