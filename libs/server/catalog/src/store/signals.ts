import { type ChainFacts, type ChainRole, ransomwareSources } from '@trisage/chain-facts';
import {
  type CveRecord,
  type Day,
  type ExploitMaturity,
  type ExploitReference,
  type Ssvc,
} from '@trisage/cve-model';
import type { Signals } from '@trisage/tris-scoring';
import type { FeedFacts } from './feed-facts';

/** The little of a record that its score depends on, stored so that re-scoring reads no text. */
export interface RecordTraits {
  rejected: boolean;
  publishedOn: Day | null;
  cvss: number | null;
  cvssVector: string | null;
  ssvcExploitation: Ssvc['exploitation'];
  /** The record's source, if one of its references is tagged as an exploit. */
  exploitReferenceSource: string | null;
  wormable: boolean | null;
  chainRole: ChainRole | null;
}

export const NO_TRAITS: RecordTraits = {
  rejected: false,
  publishedOn: null,
  cvss: null,
  cvssVector: null,
  ssvcExploitation: null,
  exploitReferenceSource: null,
  wormable: null,
  chainRole: null,
};

const MATURITIES: readonly ExploitMaturity[] = ['weaponised', 'template', 'poc'];

const SOURCE_NAMES: Readonly<Record<string, string>> = {
  exploitdb: 'Exploit-DB',
  metasploit: 'Metasploit',
  nuclei: 'Nuclei',
  nvd: 'NVD',
  cve5: 'the CVE record',
};

export function traitsOf(
  record: CveRecord,
  taggedExploits: readonly ExploitReference[],
  chain: ChainFacts,
): RecordTraits {
  return {
    rejected: record.status === 'rejected',
    publishedOn: record.publishedAt?.slice(0, 10) ?? null,
    cvss: record.cvss?.score ?? null,
    cvssVector: record.cvss?.vector ?? null,
    ssvcExploitation: record.ssvc?.exploitation ?? null,
    exploitReferenceSource: taggedExploits[0]?.source ?? null,
    wormable: chain.wormable,
    chainRole: chain.role,
  };
}

/** `traits` is null for a CVE with no record, which the feeds may still know. */
export function signalsOf(cveId: string, asOf: Day, traits: RecordTraits | null, facts: FeedFacts): Signals {
  const { epss, earlierEpss, kev, exploitedReports } = facts;
  return {
    asOf,
    cveId,
    rejected: !kev && (traits?.rejected ?? false),
    publishedOn: traits?.publishedOn ?? null,
    cvss: traits?.cvss == null ? null : { score: traits.cvss, vector: traits.cvssVector },
    epss: epss && { score: epss.score, day: epss.day },
    earlierEpss: earlierEpss && { score: earlierEpss.score, day: earlierEpss.day },
    kev: kev && { dateAdded: kev.dateAdded, dueDate: kev.dueDate },
    ...(exploitedReports.length > 0 && { exploitedReports }),
    ssvcExploitation: traits?.ssvcExploitation ?? null,
    exploit: mostMatureExploit(traits, facts),
    actors: facts.actors.length > 0 ? facts.actors.map(({ actorName }) => actorName) : null,
    ransomware: ransomwareSources(kev, facts.actors).length > 0 || null,
    wormable: traits?.wormable ?? null,
    chainRole: traits?.chainRole ?? null,
  };
}

function mostMatureExploit(traits: RecordTraits | null, { exploits }: FeedFacts): Signals['exploit'] {
  const named = (source: string): string => SOURCE_NAMES[source] ?? source;
  for (const maturity of MATURITIES) {
    const found = exploits.find((exploit) => exploit.maturity === maturity);
    if (found) return { maturity, source: named(found.source) };
  }
  const source = traits?.exploitReferenceSource;
  return source ? { maturity: 'poc', source: named(source) } : null;
}
