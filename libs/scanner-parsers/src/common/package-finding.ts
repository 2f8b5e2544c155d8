import type { Detection } from '@trisage/cve-model';
import { withDetection } from '../detection/detect';
import type { ScannerFinding } from '../types';
import { advisoryIds } from './identifiers';
import { fileLocation, packageLocation } from './locations';
import { withFixFacts } from './patch-facts';
import { packageOfPurl } from './purl';
import type { Cvss } from './ratings';
import { label } from './texts';

export interface Advisory
  extends
    Cvss,
    Pick<ScannerFinding, 'description' | 'cweIds' | 'severity'>,
    Pick<Detection, 'distroRating' | 'fixState' | 'unrated'> {
  id: string;
  otherIds: readonly string[];
  title: string | null;
}

export interface AffectedPackage {
  /** Null when the flaw is the asset's as a whole. */
  name: string | null;
  ecosystem: string | null;
  purl: string | null;
  path: string | null;
  version: string | null;
  fixedVersions: readonly string[];
  endedRelease?: string | null;
}

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

export const NO_PACKAGE: AffectedPackage = {
  name: null,
  ecosystem: null,
  purl: null,
  path: null,
  version: null,
  fixedVersions: [],
};

/** One spelling for every package scanner, so that their findings of one flaw meet. */
export function packageFinding(
  assetKey: string,
  advisory: Advisory,
  affected: AffectedPackage,
): ScannerFinding {
  const { name, purl, path, ecosystem, endedRelease } = affected;
  const ids = advisoryIds(advisory.id, advisory.otherIds);
  // OSS Index's ids are UUIDs, which tell a reader nothing.
  const knownAs = UUID.test(ids.rule) ? (ids.cveIds[0] ?? ids.rule) : ids.rule;
  const fixedVersion = label([...new Set(affected.fixedVersions)].join(', '));
  const finding: ScannerFinding = {
    assetKey,
    location: packageLocation(name ?? '', packageOfPurl(purl)?.ecosystem ?? affected.ecosystem),

    ...ids,
    kind: 'vulnerability',
    title: advisory.title ?? label(name && `${knownAs} in ${name}`) ?? knownAs,
    description: advisory.description,
    cweIds: advisory.cweIds,
    severity: advisory.severity,
    cvssScore: advisory.cvssScore,
    cvssVector: advisory.cvssVector,
    package: name === null ? null : { name, purl, path: path && fileLocation(path) },
    installedVersion: affected.version,
    fixedVersion,
    solution: fixedVersion && `Upgrade ${name ?? 'the package'} to ${fixedVersion}.`,
    evidence: null,
    firstSeenAt: null,
    needsCredentials: null,
    ...withFixFacts({ ...(!purl && ecosystem && { ecosystem }), ...(endedRelease && { endedRelease }) }),
  };
  const { distroRating, unrated, fixState = fixedVersion ? 'fixed' : null } = advisory;
  return withDetection(finding, { method: 'local', distroRating, fixState, unrated });
}

/** Marks the findings made of one item of a report, so that the item is counted once. */
export function asOneItem(findings: readonly ScannerFinding[]): ScannerFinding[] {
  return findings.map((finding, index) => (index === 0 ? finding : { ...finding, continuesItem: true }));
}
