import { asNumber } from '@trisage/text-streams';
import { baseFinding } from '../../common/base-finding';
import { evidenceOf } from '../../common/evidence';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { portLocation } from '../../common/locations';
import { patchFactsIn, withFixFacts } from '../../common/patch-facts';
import { asCvssScore, severityOfScore, severityOfWord } from '../../common/ratings';
import { statedVersions } from '../../common/stated-versions';
import { label, prose, solutionText } from '../../common/texts';
import { type DetectionHints, withDetection } from '../../detection/detect';
import { fixStateOfWord } from '../../detection/stated';
import { LOCAL_FAMILY } from '../../detection/vocabulary';
import type { ScannerFinding, Severity } from '../../types';
import { QUALITIES } from './export-filter';

/** One result of one test, whichever export it came in. */
export interface OpenVasResult {
  line: number;
  address: string | null;
  hostname: string | null;
  /** `443/tcp`, `https (443/tcp)`, `general/icmp` or `package`. */
  port: string | null;
  oid: string | null;
  name: string | null;
  family: string | null;
  threat: string | null;
  score: string | null;
  vector: string | null;
  summary: string | null;
  solution: string | null;
  output: string | null;
  cves: string[];
  cwes: string[];
  /** How it was detected, such as `package` or `remote_banner`. */
  method: string | null;
  /** The quality of detection, from 0 to 100. */
  quality: number | null;
  solutionType: string | null;
  /** The score before an override, and the override's reason. */
  originalScore?: string | null;
  overrideText?: string | null;
  /** Text that holds the CPE of the product that was detected. */
  product: string | null;
}

// Not `evidenceOf`'s usual titles: these tests print `user:password` under headings of their own.
const TRIES_LOGINS =
  /brute.?force|default accounts|possible to (?:log ?in|authenticate)|following credentials/i;
const LOCAL_METHOD = /^(?:package|registry|executable_version)/;
const CPE = /cpe:\/a:[\w.-]+:[\w.+-]+(?::\d[\w.-]*)?/;
const CARRIED_PRODUCT = /^The host carries the product: (\S+)/;
const SOLUTION_HEADING = /^[ \t]*Solution ?:\s*/m;

export function severityOf(result: OpenVasResult): Severity | null {
  return severityOfWord(result.threat) ?? severityOfScore(scoreOf(result));
}

/** Negative scores are codes. */
export function isScannerError({ threat, score }: OpenVasResult): boolean {
  return /^error$/i.test(threat ?? '') || asNumber(score) === -3;
}

function suppressionOf({ threat, score, overrideText }: OpenVasResult): Pick<ScannerFinding, 'suppression'> {
  if (!/^false.?positive$/i.test(threat ?? '') && asNumber(score) !== -1) return {};
  const statement = ['False positive in OpenVAS', label(overrideText)].filter(Boolean).join(': ');
  return { suppression: { state: 'dismissed', statement } };
}

function scoreOf({ score, originalScore }: OpenVasResult): number | null {
  return asCvssScore(score) ?? asCvssScore(originalScore);
}

export function toFinding(result: OpenVasResult, assetKey: string, rule: string): ScannerFinding {
  const title = label(result.name) ?? rule;
  const [, port, protocol] = /\b(\d{1,5})\/(\w+)/.exec(result.port ?? '') ?? [];
  const location = portLocation(asNumber(port), label(protocol));
  const mayHoldLogin = [title, result.family, result.output].some((text) => TRIES_LOGINS.test(text ?? ''));
  const solution = solutionText(unwrapped(result.solution ?? solutionInOutput(result.output)));
  const cpe = label(CPE.exec(result.product ?? CARRIED_PRODUCT.exec(result.output ?? '')?.[1] ?? '')?.[0]);
  const hasNoKnownFix = /^No (?:known )?solution/i.test(solution ?? '');
  const versions = statedVersions(result.output);
  const finding: ScannerFinding = {
    ...baseFinding({ assetKey, location, rule, title, severity: severityOf(result) ?? 'info' }),
    description: prose(unwrapped(result.summary)),
    cveIds: cveIdsIn([...result.cves, result.oid ?? '']),

    cweIds: cweIdsIn(result.cwes),
    cvssScore: scoreOf(result),
    cvssVector: label(result.vector),

    installedVersion: versions.installedVersion ?? cpe?.split(':')[4] ?? null,
    fixedVersion: versions.fixedVersion,
    solution: hasNoKnownFix ? null : solution,
    evidence: mayHoldLogin ? null : evidenceOf(result.output, title),

    needsCredentials: result.method === null ? null : LOCAL_METHOD.test(result.method),
    ...withFixFacts({
      ...patchFactsIn(result.output),
      ...(cpe && { cpe }),
      ...(hasNoKnownFix && { hasNoKnownFix }),
    }),
    ...suppressionOf(result),
  };
  return withDetection(finding, {
    ...hintsOfQuality(result),
    unrated: severityOf(result) === null,
    summary: finding.description,
    families: [result.family],
    output: result.output,
    fixState: fixStateOfWord(result.solutionType),
  });
}

function hintsOfQuality({ method, quality, family }: OpenVasResult): DetectionHints {
  const confidence = QUALITIES.find(({ from }) => (quality ?? -1) >= from)?.confidence;
  if (LOCAL_METHOD.test(method ?? '') || LOCAL_FAMILY.test(family ?? ''))
    return { method: 'local', confidence };
  if (method === 'exploit' || quality === 100) return { method: 'exploited', confidence };
  if (method?.startsWith('remote_banner') || quality === 80 || quality === 30)
    return { usualMethod: 'banner', confidence };
  return { method: confidence === 'certain' ? 'probed' : null, confidence };
}

/** Old versions print it among the output. Only its first paragraph is taken, since a password may follow. */
function solutionInOutput(output: string | null): string | null {
  return output?.split(SOLUTION_HEADING, 2)[1]?.split(/\n[ \t\r]*\n/, 1)[0] ?? null;
}

/** The tests' authors wrap their texts by hand and indent the next line. */
function unwrapped(text: string | null): string | null {
  return text?.replace(/\s+/g, (space) => (/\n[^]*\n/.test(space) ? '\n' : ' ')) ?? null;
}
