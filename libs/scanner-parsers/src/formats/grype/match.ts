import { groupBy } from '@trisage/collections';
import { asArray, asObjects, asTexts, at, checkLimit } from '@trisage/text-streams';
import { advisoryIds, cweIdsIn } from '../../common/identifiers';
import { type Advisory, type AffectedPackage, asOneItem, packageFinding } from '../../common/package-finding';
import { packageOfPurl } from '../../common/purl';
import { preferredCvss, statedSeverity } from '../../common/ratings';
import { label, prose } from '../../common/texts';
import { distroRatingOf, fixStateOfWord } from '../../detection/stated';
import type { ScannerFinding } from '../../types';

/** Empty for a match with no id. */
export function findingsOf(match: unknown, assetKey: string): ScannerFinding[] {
  const vulnerability = at(match, 'vulnerability');
  const id = label(at(vulnerability, 'id'));
  if (id === null) return [];
  const related = asObjects(at(match, 'relatedVulnerabilities'));
  const affected = affectedPackage(at(match, 'artifact'), vulnerability);

  // Amazon's and Oracle's advisories bundle flaws that Trivy lists one by one; only apart can they merge.
  const own = advisoryIds(id, []);
  const { cveIds } = advisoryIds(id, idsOf(related));
  const advisory = advisoryOf(id, vulnerability);
  if (own.cveIds.length + own.aliases.length > 0 || cveIds.length < 2)
    return [packageFinding(assetKey, withRelated(advisory, related), affected)];
  checkLimit('assetIds', cveIds.length * advisory.cweIds.length);
  const recordsById = groupBy(related, (record) => record['id']);
  const fixedVersions = asTexts(label([...new Set(affected.fixedVersions)].join(', ')));
  return asOneItem(
    cveIds.map((cveId) => {
      const ofCve = withRelated({ ...advisory, id: cveId }, recordsById.get(cveId) ?? []);
      return {
        ...packageFinding(assetKey, ofCve, { ...affected, fixedVersions }),
        evidence: `Advisory ${id}`,
      };
    }),
  );
}

function idsOf(records: readonly unknown[]): string[] {
  return asTexts(records.map((record) => at(record, 'id')));
}

function advisoryOf(id: string, vulnerability: unknown): Advisory {
  const severity = statedSeverity(at(vulnerability, 'severity'));
  return {
    id,
    otherIds: [],
    title: null,
    description: prose(at(vulnerability, 'description')),
    cweIds: cweIdsIn(cwesOf(vulnerability)),
    // Grype omits the rating `Unknown`, and the score may be another database's.
    severity: severity ?? 'info',
    unrated: severity === null,
    ...preferredCvss(ratingsOf(vulnerability)),
    distroRating: distroRatingOf(at(vulnerability, 'severity'), at(vulnerability, 'namespace')),
    fixState: fixStateOfWord(at(vulnerability, 'fix', 'state')) ?? undefined,
  };
}

/** A distribution's record is often bare, and the related one from NVD fills it in. */
function withRelated(advisory: Advisory, related: readonly unknown[]): Advisory {
  if (related.length === 0) return advisory;
  const { description, cweIds, cvssScore: score, cvssVector: vector } = advisory;
  return {
    ...advisory,
    otherIds: idsOf(related),
    description: description ?? prose(asTexts(related.map((record) => at(record, 'description')))[0]),
    cweIds: cweIdsIn([...cweIds, ...related.flatMap(cwesOf)]),
    ...preferredCvss([{ score, vector }, ...related.flatMap(ratingsOf)]),
  };
}

function ratingsOf(record: unknown): { score: unknown; vector: unknown }[] {
  return asObjects([at(record, 'cvss'), at(record, 'cvssV3'), at(record, 'cvssV2')].flat()).map((rating) => ({
    score: at(rating, 'metrics', 'baseScore') ?? rating['baseScore'],
    vector: rating['vector'],
  }));
}

function cwesOf(record: unknown): string[] {
  return asTexts(asArray(at(record, 'cwes')).map((cwe) => at(cwe, 'cwe') ?? cwe));
}

function affectedPackage(artifact: unknown, vulnerability: unknown): AffectedPackage {
  const purl = label(at(artifact, 'purl'));
  const [location] = asArray(at(artifact, 'locations'));
  const ecosystem = label(at(artifact, 'type'));
  // A system package's location is only the package database.
  const isSystemPackage = ['deb', 'rpm', 'apk', 'alpm'].includes(ecosystem ?? '');
  return {
    name: packageName(artifact, purl),
    ecosystem,
    purl,
    path: isSystemPackage ? null : label(at(location, 'path') ?? location),
    // Go's own version reads `go1.20`, and its fixes `1.21.8`.
    version: label(at(artifact, 'version'))?.replace(/^go(?=\d)/, '') ?? null,
    fixedVersions: asTexts(at(vulnerability, 'fix', 'versions') ?? at(vulnerability, 'fixedInVersion')),
  };
}

/** Grype names a Java package without its group. The archive's own POM is surer than the purl, which may guess. */
function packageName(artifact: unknown, purl: string | null): string | null {
  const pom = asTexts([at(artifact, 'metadata', 'pomGroupID'), at(artifact, 'metadata', 'pomArtifactID')]);
  if (pom.length === 2) return label(pom.join(':'));
  const parsed = packageOfPurl(purl);
  return parsed?.ecosystem === 'maven' ? parsed.name : (label(at(artifact, 'name')) ?? parsed?.name ?? null);
}
