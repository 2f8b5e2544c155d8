import { compareText, groupBy } from '@trisage/collections';
import { sortedTexts } from './ordering';
import { SOURCES } from './sources';
import type { Actor, ActorMatch, CveTechnique } from './types';

/** In hundredths. */
const CONFIDENCE = { first: 10, further: 5, highest: 25 };
/** A technique that a larger share of the profiled actors use points at none of them. */
const LARGEST_TELLING_SHARE = 0.1;

export class TechniqueMatcher {
  private readonly usersOfRare = new Map<string, Actor[]>();

  constructor(profiles: readonly { actor: Actor; techniques: string[] }[]) {
    const profiled = profiles.filter(({ techniques }) => techniques.length > 0);
    const mostUsers = Math.max(1, profiled.length * LARGEST_TELLING_SHARE);
    const uses = profiled.flatMap(({ actor, techniques }) =>
      [...new Set(techniques)].map((id) => ({ id, actor })),
    );
    for (const [id, users] of groupBy(uses, (use) => use.id)) {
      if (users.length <= mostUsers)
        this.usersOfRare.set(
          id,
          users.map(({ actor }) => actor),
        );
    }
  }

  /** Actors that use the rare ones among a CVE's techniques: most techniques first, then the rarest. */
  matches(cveId: string, techniques: readonly CveTechnique[]): ActorMatch[] {
    const uses = techniques.flatMap((technique) => {
      const users = this.usersOfRare.get(technique.id) ?? [];
      return users.map((actor) => ({ actor, technique, users: users.length }));
    });
    return [...groupBy(uses, ({ actor }) => actor)]
      .map(([actor, ofActor]) => ({
        match: toMatch(
          cveId,
          actor,
          ofActor.map(({ technique }) => technique),
        ),
        users: Math.min(...ofActor.map(({ users }) => users)),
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
