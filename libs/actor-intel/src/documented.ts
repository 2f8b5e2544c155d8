import { compareText, groupBy } from '@trisage/collections';
import { compareCveIds } from '@trisage/cve-model';
import type { ClaimBasis, UseClaim } from './knowledge';
import { sortedTexts } from './ordering';
import type { Actor, ActorMatch } from './types';

export interface ActorClaim {
  actor: Actor;
  claim: UseClaim;
}

/** In hundredths. These rank kinds of statement; they are not measured probabilities. */
const CONFIDENCE: Record<ClaimBasis, number> = {
  procedure: 90,
  campaign: 85,
  operator: 80,
  'ransomware-table': 75,
  description: 70,
};
const PER_FURTHER_SOURCE = 5;
const HIGHEST = 99;

export function documentedMatches(claims: readonly ActorClaim[]): Map<string, ActorMatch[]> {
  const byCve = [...groupBy(claims, ({ claim }) => claim.cveId)].sort(([a], [b]) => compareCveIds(a, b));
  return new Map(
    byCve.map(([cveId, ofCve]) => {
      const matches = [...groupBy(ofCve, ({ actor }) => actor)].map(([actor, ofActor]) =>
        toMatch(actor, ofActor),
      );
      return [cveId, matches.sort(bestFirst)];
    }),
  );
}

export function bestFirst(a: ActorMatch, b: ActorMatch): number {
  return (
    b.confidence - a.confidence || compareText(a.actorName, b.actorName) || compareText(a.actorId, b.actorId)
  );
}

function toMatch(actor: Actor, ofActor: ActorClaim[]): ActorMatch {
  const claims = ofActor.map(({ claim }) => claim);
  const best = claims.reduce((leader, claim) => (rankOf(claim) > rankOf(leader) ? claim : leader));
  const sources = sortedTexts(claims.map(({ source }) => source));
  return {
    actorId: actor.id,
    actorName: actor.name,
    matchType: 'direct_cve',
    confidence: Math.min(HIGHEST, CONFIDENCE[best.basis] + PER_FURTHER_SOURCE * (sources.length - 1)) / 100,
    sources,
    evidence: best.evidence,
    url: best.url,
    ransomware: claims.some(({ basis }) => basis === 'ransomware-table'),
  };
}

/** Among claims of one kind, one with a link leads, and then one that speaks of exploiting rather than scanning. */
function rankOf({ basis, url, evidence }: UseClaim): number {
  return CONFIDENCE[basis] + (url ? 2 : 0) + (/exploit/i.test(evidence) ? 1 : 0);
}
