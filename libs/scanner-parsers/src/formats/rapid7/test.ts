import { getOrCreate } from '@trisage/collections';
import { asInstant, type XmlElement } from '@trisage/text-streams';
import { evidenceOf } from '../../common/evidence';
import { cveIdsIn } from '../../common/identifiers';
import { type Advisory, NO_PACKAGE, packageFinding } from '../../common/package-finding';
import { statedAdvisory } from '../../common/stated-advisory';
import { prose } from '../../common/texts';
import { withDetection } from '../../detection/detect';
import type { ScannerFinding } from '../../types';
import { adviceIn, paragraphsIn, solutionOn } from './solution';

export interface Test {
  id: string;
  status: string;
  location: string;
  proof: string | null;
  since: string | null;
  line: number;
}

export interface Definition {
  advisory: Advisory;
  solutionOn(os: string | null): string | null;
  tags: string[];
}

const MAX_PROOF_CHARS = 1000;
const PRODUCT_FOUND =
  /^(?:Running vulnerable \S+ service:|Vulnerable version of product .* found --) \D*(\d[\w.-]*\w)/m;

/** Rapid7 writes `20210211T164705486`. */
export function instantOf(written: string | null): string | null {
  return asInstant(written?.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)\d*$/, '$1-$2-$3T$4:$5:$6'));
}

export function testOf(id: string, status: string, location: string, element: XmlElement): Test {
  const proof = prose(paragraphsIn(element), MAX_PROOF_CHARS);
  return {
    id,
    status,
    location,
    proof,
    since: instantOf(element.attribute('vulnerable-since')),
    line: element.line,
  };
}

export function definitionOf(element: XmlElement): Definition {
  const references = element.child('references')?.children ?? [];
  const advisory = statedAdvisory({
    id: '',
    otherIds: references.filter((one) => one.attribute('source') === 'CVE').map((one) => one.text()),
    title: element.attribute('title'),
    description: paragraphsIn(element.child('description')),
    // From 1 to 10, as CVSS rates it.
    rating: element.attribute('severity'),
    cvss: ['cvssV3', 'cvss'].map((name) => ({
      score: element.attribute(`${name}Score`),
      vector: element.attribute(`${name}Vector`)?.replace(/[()]/g, ''),
    })),
  });
  const advice = adviceIn(element.child('solution'));
  const solutions = new Map<string | null, string | null>();
  return {
    advisory,
    solutionOn: (os) => getOrCreate(solutions, os, () => solutionOn(os, advice)),
    tags: element.child('tags')?.textsOf('tag') ?? [],
  };
}

const UNDEFINED: Definition = {
  advisory: statedAdvisory({ id: '', rating: null }),
  solutionOn: () => null,
  tags: [],
};

export function findingOf(
  { key: assetKey, os, isSignedIn }: { key: string; os: string | null; isSignedIn: boolean },
  { id, status, location, proof, since }: Test,
  definition: Definition = UNDEFINED,
): ScannerFinding {
  const { advisory, tags } = definition;
  const title = advisory.title ?? id;
  const finding: ScannerFinding = {
    ...packageFinding(assetKey, { ...advisory, id, title }, NO_PACKAGE),
    // A test's id may name a CVE that its definition does not.
    cveIds: cveIdsIn(advisory.otherIds),
    location,
    solution: definition.solutionOn(os),
    installedVersion: PRODUCT_FOUND.exec(proof ?? '')?.[1] ?? null,
    evidence: evidenceOf(proof, title),
    firstSeenAt: since,
    needsCredentials: location === '' ? null : false,
  };
  // "Exploited" only says that the check tested the flaw itself, and not a version.
  const remote = status.endsWith('exploited') ? 'probed' : 'banner';
  return withDetection(finding, {
    method: isSignedIn && location === '' ? 'local' : remote,
    confidence: status.endsWith('potential') ? 'tentative' : null,
    families: tags,
    output: proof,
    unrated: advisory.unrated,
  });
}
