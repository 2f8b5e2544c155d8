import { distinct, maxBy } from '@trisage/collections';
import type { Detection } from '@trisage/cve-model';
import { type Hit, inferDetection, SEVERITIES, type Severity } from '@trisage/scanner-parsers';
import { score } from '@trisage/tris-scoring';
import { type FindingSuppression, suppressionOf } from '../decisions/report-decision';
import type { Packaged } from '../fixes/package-type';
import type { ScannerId } from '../reports/scan';
import type { Observation, ObservationLookup } from '../reports/sighting';
import type { History } from './history';
import { type StatedFix, statedFixOf } from './stated-fix';

/** What the scanners that still see a finding say about it, taken together. */
export interface FindingDetails extends Packaged, StatedFix {
  rule: string;
  title: string;
  severity: Severity;
  cvssScore: number | null;
  cvssVector: string | null;
  cveIds: string[];
  aliases: string[];
  cweIds: string[];

  scanners: ScannerId[];
  /** For a finding in a file. */
  hits?: Hit[];
  suppression?: FindingSuppression;
  /** Absent on a finding from before TRIS 2, until it is evaluated again. */
  detection?: Detection;
  /** Its scans were stored without their detection, so that is a guess from the title. */
  isDetectionInferred?: true;
  /** For a finding that rests on one sighting, that sighting's. */
  sightingDigest?: string;
}

/** Without a CVE, no day changes a score. */
const ANY_DAY = '2000-01-01';

/** The observations of the sources that still report the flaw. For a closed finding, those that last did. */
export function currentObservationIds({ trails }: History): number[] {
  const scanned = trails.filter(({ isStatement, isSuperseded }) => !isStatement && !isSuperseded);
  const all = scanned.length > 0 ? scanned : trails;
  const live = all.filter(({ gone }) => !gone);
  return distinct((live.length > 0 ? live : all).flatMap(({ observationIds }) => observationIds));
}

export function detailsOf(history: History, observation: ObservationLookup): FindingDetails {
  const scanners = distinct(history.trails.map(({ scanner }) => scanner)).sort();
  const sightings = currentObservationIds(history).map(observation);
  const statement = history.statementId === undefined ? undefined : observation(history.statementId);
  const suppression = suppressionOf(sightings, statement);
  const sightingDigest = sightings.length === 1 && sightings[0]?.digest;
  return {
    ...combined(sightings, scanners),
    ...(suppression && { suppression }),
    ...(sightingDigest && { sightingDigest }),
  };
}

export function detailsOfObservation(observation: Observation): FindingDetails {
  return combined([observation], []);
}

function combined(all: Observation[], scanners: ScannerId[]): FindingDetails {
  const worst = maxBy(all, ({ flaw }) => -SEVERITIES.indexOf(flaw.severity));
  if (!worst) throw new Error('A finding must have been seen.');
  const rated = maxBy(all, ({ flaw }) => flaw.cvssScore ?? -1)?.flaw ?? worst.flaw;
  const gathered = (pick: (one: Observation) => string | string[] | null | undefined): string[] =>
    distinct(all.flatMap((one) => pick(one) ?? []));

  return {
    rule: worst.flaw.rule,
    title: worst.flaw.title,
    severity: worst.flaw.severity,
    cvssScore: rated.cvssScore,
    cvssVector: rated.cvssVector,
    cveIds: gathered(({ flaw }) => flaw.cveIds).sort(),
    aliases: gathered(({ flaw }) => flaw.aliases),
    cweIds: gathered(({ flaw }) => flaw.cweIds),
    packageName: gathered((one) => one.package?.name)[0] ?? null,
    purls: gathered((one) => one.package?.purl),
    installedVersion: gathered((one) => one.installedVersion).join(', ') || null,
    ...statedFixOf(worst, all),
    scanners,
    ...(all.some(({ hit }) => hit) && { hits: all.flatMap(({ hit }) => hit ?? []) }),
    detection: strongestDetection(all, scanners),
    ...(all.every(({ detection }) => !detection) && { isDetectionInferred: true }),
  };
}

/** A package's fixed version; otherwise the scanner's solution, which names the product that a bare version would not. */
export function fixOf({ packageName, fixedVersion, solution }: FindingDetails): string | null {
  return packageName ? (fixedVersion ?? solution) : (solution ?? fixedVersion);
}

/** Where scanners differ, the detection that gives the highest score counts. */
function strongestDetection(all: readonly Observation[], scanners: readonly ScannerId[]): Detection {
  const detections = all.map((one) => one.detection ?? inferDetection({ ...one.flaw, ...one }, scanners));
  const weightOf = (detection: Detection): number =>
    score({ asOf: ANY_DAY, scanner: { severity: 'high' }, detection }).exact;
  const { unrated, ...strongest } =
    (detections.length > 1 ? maxBy(detections, weightOf) : detections[0]) ?? {};
  return detections.every((detection) => detection.unrated) ? { ...strongest, unrated: true } : strongest;
}
