import { asNumber, asObject, asObjects, asText, asTexts, type JsonObject } from '@trisage/text-streams';
import { baseFinding } from '../../common/base-finding';
import { evidenceOf } from '../../common/evidence';
import { shortHash, stableText } from '../../common/hits';
import { cweIdsIn } from '../../common/identifiers';
import { fileLocation } from '../../common/locations';
import { packageFinding } from '../../common/package-finding';
import {
  type Cvss,
  NO_CVSS,
  scoredCvss,
  severityOfScore,
  severityOfWord,
  statedSeverity,
} from '../../common/ratings';
import { SECRET_SOLUTION } from '../../common/source-finding';
import { label, prose, solutionText } from '../../common/texts';
import { withDetection } from '../../detection/detect';
import { distroRatingOf, fixStateOfWord } from '../../detection/stated';
import type { ScannerFinding, Severity } from '../../types';
import { parseOsTarget } from './assets';

export interface ResultContext {
  assetKey: string;
  /** With its tag, as Trivy names the target for findings in the image's own configuration. Undefined: not known yet. */
  imageName: string | null | undefined;
  /** The distribution, if Trivy says that it has reached its end of life. */
  ended: { family: string; release: string } | null;
  target: string;
  type: string | null;
}

const READERS = { Vulnerabilities: vulnerability, Misconfigurations: misconfiguration, Secrets: secret };

export type FindingList = keyof typeof READERS;

/** Targets that stand for all the installed packages of a language, not for a file. */
const LANGUAGE_TARGETS = ['', 'Java', 'Node.js', 'Python', 'Ruby', 'Conda', 'Kubernetes', 'OS Packages'];

const NAME_OF_MASKED = /([a-z_][\w.-]{0,60})["']? ?[:=]{1,2} ?["']?\*{3}/i;

export function isFindingList(field: unknown): field is FindingList {
  return typeof field === 'string' && Object.hasOwn(READERS, field);
}

/** Null for an entry with no id. */
export function toFinding(
  list: FindingList,
  entry: JsonObject,
  context: ResultContext,
): ScannerFinding | null {
  return READERS[list](entry, context);
}

function vulnerability(entry: JsonObject, context: ResultContext): ScannerFinding | null {
  const id = label(entry['VulnerabilityID']);
  if (id === null) return null;
  const cvss = cvssOf(entry);
  const advisory = {
    id,
    otherIds: asTexts(entry['VendorIDs']),
    title: label(entry['Title']),
    description: prose(entry['Description']),
    cweIds: cweIdsIn(asTexts(entry['CweIDs'])),
    ...ratingOf(entry, cvss.cvssScore),
    ...cvss,
    distroRating: distroRatingOf(entry['Severity'], entry['SeveritySource']),
    fixState: fixStateOfWord(entry['Status']) ?? undefined,
  };
  return packageFinding(context.assetKey, advisory, {
    name: label(entry['PkgName']),
    // The first versions name a distribution only in the target.
    ecosystem: context.type ?? parseOsTarget(context.target)?.os.split(' ')[0] ?? null,
    purl: label(asObject(entry['PkgIdentifier'])?.['PURL']),
    path: packagePath(entry, context),
    version: label(entry['InstalledVersion']),
    fixedVersions: asTexts(entry['FixedVersion']),
    endedRelease: context.type === context.ended?.family ? context.ended.release : null,
  });
}

// `CauseMetadata.Code` quotes the file, secrets included, and is never read.
function misconfiguration(entry: JsonObject, context: ResultContext): ScannerFinding | null {
  const id = label(entry['AVDID']) ?? label(entry['ID']);
  if (id === null) return null;
  const finding = common('misconfiguration', checkId(id), entry, context);
  const cause = asObject(entry['CauseMetadata']);
  const resource = label(cause?.['Resource']);
  const evidence = evidenceOf(entry['Message'], finding.title);
  return {
    ...finding,
    location: resource ? `${finding.location}#${resource}` : finding.location,
    solution: solutionText(entry['Resolution']),
    evidence,
    hit: { line: asNumber(cause?.['StartLine']), shape: shortHash(stableText(evidence)) },
  };
}

// Trivy masks the secret that it matched, but not its neighbours, so only the name before the mask is read.
function secret(entry: JsonObject, context: ResultContext): ScannerFinding | null {
  const rule = label(entry['RuleID']);
  if (rule === null) return null;
  const line = asNumber(entry['StartLine']);
  const name = NAME_OF_MASKED.exec(label(entry['Match']) ?? '')?.[1];
  return {
    ...common('secret', rule, entry, context),
    solution: SECRET_SOLUTION,
    evidence: line ? `Line ${line}` : null,
    hit: { line, ...(name && { snippet: shortHash(name) }) },
  };
}

function common(
  kind: ScannerFinding['kind'],
  rule: string,
  entry: JsonObject,
  context: ResultContext,
): ScannerFinding {
  const { severity, unrated } = ratingOf(entry, null);
  const finding = baseFinding({
    assetKey: context.assetKey,
    location: targetsImage(context) ? '' : fileLocation(context.target),
    rule,
    title: label(entry['Title']) ?? rule,
    severity,
  });
  return withDetection(
    { ...finding, kind, description: prose(entry['Description']) },
    { method: 'source', unrated },
  );
}

/** Trivy's `UNKNOWN` counts as information even beside a score, as it does in Trivy's own totals. */
function ratingOf(entry: JsonObject, score: number | null): { severity: Severity; unrated: boolean } {
  const word = entry['Severity'];
  const severity = statedSeverity(word) ?? (severityOfWord(word) ? null : severityOfScore(score));
  return { severity: severity ?? 'info', unrated: severity === null };
}

/** The image's name is known only if it came before the results; failing that, a tag or digest gives it away. */
function targetsImage({ target, imageName }: ResultContext): boolean {
  return imageName === undefined ? /:[\w.-]+$/.test(target) : target === imageName;
}

/** Trivy has called one check `KSV001`, `AVD-KSV-0001` and `KSV-0001`; an upgrade must not reopen it. */
function checkId(id: string): string {
  const [, family, number] = /^(?:AVD-)?([A-Z]+)-?(\d+)$/i.exec(id) ?? [];
  return family && number ? `${family.toUpperCase()}-${number.padStart(4, '0')}` : id;
}

function packagePath(entry: JsonObject, { target }: ResultContext): string | null {
  const targetIsFile = !LANGUAGE_TARGETS.includes(target) && !parseOsTarget(target);
  return label(entry['PkgPath']) ?? (targetIsFile ? target : null);
}

/** From the source of Trivy's own rating, else NVD, else anyone. Version 2 is the last resort. */
function cvssOf(entry: JsonObject): Cvss {
  const bySource = asObject(entry['CVSS']) ?? {};
  const preferred = asObjects([bySource[asText(entry['SeveritySource']) ?? 'nvd']]);
  const others = asObjects([
    bySource['nvd'],
    ...Object.keys(bySource)
      .sort()
      .map((source) => bySource[source]),
  ]);
  const candidates = [
    [preferred, 'V3'],
    [preferred, 'V40'],
    [others, 'V3'],
    [others, 'V40'],
    [[...preferred, ...others], 'V2'],
  ] as const;
  for (const [ratings, version] of candidates) {
    for (const rating of ratings) {
      const cvss = scoredCvss({ score: rating[`${version}Score`], vector: rating[`${version}Vector`] });
      if (cvss.cvssScore !== null) return cvss;
    }
  }
  return NO_CVSS;
}
