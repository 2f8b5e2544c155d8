import { findCveIds } from '@trisage/cve-model';

const DENIAL =
  /\blow[- ]confidence|\bpotential exploitation|\bno evidence|\bunconfirmed|\b(?:not|never) (?:been |yet )*(?:observed|seen|known|exploit|use)/i;

/** The CVEs that sentences about an actor give as its own. One that doubts or denies the use gives none. */
export function statedUses(sentences: string[]): { cveId: string; evidence: string }[] {
  return sentences
    .filter((sentence) => !DENIAL.test(sentence))
    .flatMap((evidence) => findCveIds(evidence).map((cveId) => ({ cveId, evidence })));
}
