import { compareText, groupByEach } from '@trisage/collections';
import { sortedTexts } from './ordering';
import { SOURCES } from './sources';
import type { Actor, ActorMatch, CveTechnique } from './types';

/** In hundredths. */
const CONFIDENCE = { first: 10, further: 5, highest: 25 };
/** A technique that a larger share of the profiled actors use points at none of them. */
const MAX_SHARE_OF_ACTORS = 0.1;

export class TechniqueMatcher {
  private readonly usersOfRare = new Map<string, Actor[]>();

  constructor(profiles: readonly { actor: Actor; techniques: string[] }[]) {
    const profiled = profiles.filter(({ techniques }) => techniques.length > 0);
    const mostUsers = Math.max(1, profiled.length * MAX_SHARE_OF_ACTORS);
    for (const [id, users] of groupByEach(profiled, ({ techniques }) => new Set(techniques))) {
      const actors = users.map(({ actor }) => actor);
      if (actors.length <= mostUsers) this.usersOfRare.set(id, actors);
    }
  }

  /** Actors that use the rare ones among a CVE's techniques: most techniques first, then the rarest. */
  matches(cveId: string, techniques: readonly CveTechnique[]): ActorMatch[] {
    const usersOf = ({ id }: CveTechnique): Actor[] => this.usersOfRare.get(id) ?? [];
    return [...groupByEach(techniques, usersOf)]
      .map(([actor, used]) => ({
        match: toMatch(cveId, actor, used),
        users: Math.min(...used.map((technique) => usersOf(technique).length)),
      }))
      .sort(
        (a, b) =>
          b.match.confidence - a.match.confidence ||
          a.users - b.users ||
          compareText(a.match.actorId, b.match.actorId),
      )
      .map(({ match }) => match);
  }
}

function toMatch(cveId: string, actor: Actor, techniques: CveTechnique[]): ActorMatch {
  const labels = sortedTexts(techniques.map(({ id, name }) => (name ? `${id} (${name})` : id)));
  return {
    actorId: actor.id,
    actorName: actor.name,
    matchType: 'technique',
    confidence:
      Math.min(CONFIDENCE.highest, CONFIDENCE.first + CONFIDENCE.further * (labels.length - 1)) / 100,
    sources: sortedTexts([SOURCES.attack, ...techniques.flatMap(({ sources }) => sources)]),
    evidence: `Inferred from technique: ${cveId} is mapped to ${labels.join(', ')}, which ${actor.name} uses and few other groups do. No loaded source says that it used ${cveId}.`,
    url: null,
    ransomware: false,
  };
}
