import {
  type ActorKnowledge,
  type Passage,
  type SourceActor,
  SOURCES,
  type UseClaim,
} from '@trisage/actor-intel';
import { distinct, groupBy, groupByEach } from '@trisage/collections';
import { findCveIds } from '@trisage/cve-model';
import { statedUses } from '../knowledge/prose';
import type { StixObject } from './stix-object';

interface Link {
  type: string;
  from: StixObject;
  to: StixObject;
  sentences: string[];
}

/** Sentences about one object, and the groups whose activity they describe. */
interface Statement {
  subject: StixObject;
  groups: StixObject[];
  sentences: string[];
}

export function attackKnowledge(
  objects: StixObject[],
): Required<Omit<ActorKnowledge, 'mappings' | 'events'>> {
  const live = objects.filter(({ retired }) => !retired);
  const things = live.filter(({ relation }) => !relation);
  const links = linksAmong(live);
  const attributions = groupBy(
    links.filter(({ type, from, to }) => type === 'attributed-to' && from.type === 'campaign' && isGroup(to)),
    ({ from }) => from,
  );
  // Software is shared and sold, so what it exploits says nothing of any one group.
  const groupsBehind = (subject: StixObject): StixObject[] =>
    isGroup(subject) ? [subject] : (attributions.get(subject)?.map(({ to }) => to) ?? []);

  const statements: Statement[] = [
    ...things.map((subject) => ({ subject, groups: groupsBehind(subject), sentences: subject.sentences })),
    ...links.map(({ type, from, sentences }) => ({
      subject: from,
      groups: type === 'uses' ? groupsBehind(from) : [],
      sentences,
    })),
  ];
  const techniqueUses = groupByEach(
    links.filter(({ type, to }) => type === 'uses' && isTechnique(to)),
    ({ from }) => groupsBehind(from),
  );
  return {
    actors: things
      .filter(isGroup)
      .map((group) => toActor(group, techniqueUses.get(group)?.flatMap(({ to }) => to.attackId ?? []) ?? [])),
    claims: statements.flatMap(claimsOf),
    techniques: things
      .filter(isTechnique)
      .flatMap(({ attackId: id, name }) => (id && name ? { id, name } : [])),
    passages: statements.flatMap(passagesOf),
  };
}

/** A relationship with a retired or missing end goes with it. */
function linksAmong(live: StixObject[]): Link[] {
  const byId = new Map(live.map((object) => [object.id, object]));
  return live.flatMap(({ relation, sentences }) => {
    const [from, to] = [byId.get(relation?.from ?? ''), byId.get(relation?.to ?? '')];
    return relation && from && to ? { type: relation.type, from, to, sentences } : [];
  });
}

function isGroup({ type }: StixObject): boolean {
  return type === 'intrusion-set';
}

function isTechnique({ type }: StixObject): boolean {
  return type === 'attack-pattern';
}

function refOf({ attackId, id }: StixObject): string {
  return attackId ?? id;
}

function toActor(group: StixObject, techniques: string[]): SourceActor {
  const { name, aliases } = group;
  return {
    source: SOURCES.attack,
    ref: refOf(group),
    name,
    aliases,
    country: null,
    techniques: distinct(techniques).sort(),
  };
}

function claimsOf({ subject, groups, sentences }: Statement): UseClaim[] {
  return statedUses(sentences).flatMap((use) =>
    groups.map((group) => ({
      source: SOURCES.attack,
      basis: group === subject ? 'procedure' : 'campaign',
      actor: group.name,
      actorRef: refOf(group),
      ...use,
      url: subject.url,
    })),
  );
}

function passagesOf({ subject, groups, sentences }: Statement): Passage[] {
  return sentences
    .filter((text) => findCveIds(text).length >= 2)
    .map((text) => ({
      source: SOURCES.attack,
      text,
      url: subject.url,
      actors: groups.map(({ name }) => name),
    }));
}
