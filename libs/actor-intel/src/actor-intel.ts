import { compareText } from '@trisage/collections';
import { assignIds } from './assign-ids';
import { attributeClaims } from './attribute-claims';
import { techniquesByCve } from './cve-techniques';
import { documentedMatches } from './documented';
import { iocsIn } from './iocs';
import type { ActorKnowledge, Passage, UseClaim } from './knowledge';
import { mergeActors } from './merge-actors';
import { NameIndex } from './name-index';
import { distinctNames } from './names';
import { canonical } from './ordering';
import { productMatches } from './product-matches';
import type { Profile } from './profile';
import { TechniqueMatcher } from './technique-matches';
import type { Actor, ActorMatch, CveTechnique, Ioc, Resolution } from './types';

const MAX_PRODUCT_MATCHES = 5;
const MAX_TECHNIQUE_MATCHES = 3;

/** Everything known about actors, combined. The order of the knowledge makes no difference. */
export class ActorIntel {
  /** To store and pass back as `earlierIds`. The keys are opaque. */
  readonly ids: Record<string, string>;
  /** In order of id. */
  readonly actors: Actor[];
  /** By CVE id: one match per actor, best first. */
  readonly documented: ReadonlyMap<string, ActorMatch[]>;
  /** Left out of `documented`, because their name could mean more than one actor. */
  readonly ambiguousClaims: UseClaim[];
  readonly iocs: Ioc[];
  readonly passages: Passage[];

  private readonly byId = new Map<string, Actor>();
  private readonly names: NameIndex<Actor>;
  private readonly techniques: Map<string, CveTechnique[]>;
  private readonly techniqueMatcher: TechniqueMatcher;

  constructor(knowledge: readonly ActorKnowledge[], earlierIds: Record<string, string> = {}) {
    const all = <Kind extends keyof ActorKnowledge>(kind: Kind): Required<ActorKnowledge>[Kind] =>
      knowledge.flatMap((part): unknown[] => part[kind] ?? []) as Required<ActorKnowledge>[Kind];
    const { profiles, attributed, ambiguous } = attributeClaims(mergeActors(all('actors')), all('claims'));
    const { idOf, retired, ids } = assignIds(profiles, earlierIds);
    const actors = new Map([...idOf].map(([profile, id]) => [profile, toActor(id, profile)]));
    const actorOf = (profile: Profile): Actor => actors.get(profile) as Actor;

    this.ids = ids;
    this.actors = [...actors.values()].sort((a, b) => compareText(a.id, b.id));
    for (const [id, profile] of retired) this.byId.set(id, actorOf(profile));
    for (const actor of this.actors) this.byId.set(actor.id, actor);
    this.names = new NameIndex(this.actors);
    this.documented = documentedMatches(
      attributed.map(({ claim, profile }) => ({ claim, actor: actorOf(profile) })),
    );
    this.ambiguousClaims = ambiguous;
    this.techniques = techniquesByCve(all('mappings'), all('techniques'));
    this.techniqueMatcher = new TechniqueMatcher(
      profiles.map((profile) => ({ actor: actorOf(profile), techniques: profile.techniques })),
    );
    this.iocs = iocsIn(all('events'), (name) => this.names.find(name).one?.id ?? null);
    this.passages = canonical(all('passages'), ({ text, source, url, actors }) => [
      text,
      source,
      url,
      actors,
    ]);
  }

  /** An id that a merge retired leads to the merged actor. */
  actor(id: string): Actor | null {
    return this.byId.get(id) ?? null;
  }

  /** Stricter than attribution: whoever asks should learn that the sources disagree, even on an actor's own name. */
  resolve(name: string): Resolution {
    const { one, all } = this.names.find(name);
    const ambiguous = all.length > 1;
    return { ambiguous, actor: ambiguous ? null : one, candidates: all };
  }

  /** `productsByCve` holds the product names of this CVE and of every documented one. */
  heuristic(cveId: string, productsByCve: ReadonlyMap<string, readonly string[]>): ActorMatch[] {
    const listed = new Set(this.documented.get(cveId)?.map(({ actorId }) => actorId));
    function fresh(matches: ActorMatch[], most: number): ActorMatch[] {
      const kept = matches.filter(({ actorId }) => !listed.has(actorId)).slice(0, most);
      for (const { actorId } of kept) listed.add(actorId);
      return kept;
    }
    return [
      ...fresh(productMatches(cveId, productsByCve, this.documented), MAX_PRODUCT_MATCHES),
      ...fresh(this.techniqueMatcher.matches(cveId, this.techniquesOf(cveId)), MAX_TECHNIQUE_MATCHES),
    ];
  }

  techniquesOf(cveId: string): CveTechnique[] {
    return this.techniques.get(cveId) ?? [];
  }

  iocsOf(actorId: string): Ioc[] {
    const actor = this.actor(actorId);
    return actor ? this.iocs.filter(({ actorIds }) => actorIds.includes(actor.id)) : [];
  }
}

function toActor(id: string, { name, aliases, country, sources }: Profile): Actor {
  const others = distinctNames([name, ...aliases]).filter((alias) => alias !== name);
  return { id, name, aliases: others.sort(compareText), country, sources };
}
