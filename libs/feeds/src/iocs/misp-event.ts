import { type Indicator, type IocEvent, SOURCES } from '@trisage/actor-intel';
import { distinct, groupBy } from '@trisage/collections';
import { isDay } from '@trisage/cve-model';
import { asArray, asObject, asObjects, asText, type JsonObject } from '@trisage/text-streams';
import { InvalidRecord, type Tally } from '../files/tally';
import type { KnowledgePart } from '../types';
import { indicatorsOf, isSet } from './indicators';

const ACTOR_TAG = /^misp-galaxy:(?:threat-actor|mitre-(?:[\w-]+-)?intrusion-set)="(.+?)(?: - G\d{4})?"$/;
const TLP_STRICTEST_FIRST = ['red', 'amber+strict', 'amber', 'green', 'white', 'clear'];
const TIMESTAMP_DIGITS = 12;

export function toEventPart(value: unknown, place: string, tally: Tally): KnowledgePart {
  const fields = asObject(asObject(value)?.['Event'] ?? value) ?? {};
  const uuid = asText(fields['uuid'])?.toLowerCase();
  const title = asText(fields['info']);
  if (!uuid || !title) throw new InvalidRecord('the event has no uuid or no info');
  const date = asText(fields['date']) ?? '';
  const tags = tagsOf(fields);
  const event: IocEvent = {
    source: asText(asObject(fields['Orgc'])?.['name']) ?? SOURCES.operator,
    uuid,
    title,
    day: isDay(date) ? date : null,
    tlp:
      TLP_STRICTEST_FIRST.find((level) => tags.some((tag) => tag.toLowerCase() === `tlp:${level}`)) ?? null,
    actors: distinct(tags.flatMap((tag) => ACTOR_TAG.exec(tag)?.[1] ?? [])),
    indicators: withoutRepeats(
      attributesOf(fields).flatMap((attribute) => tally.take(place, () => indicatorsOf(attribute)) ?? []),
    ),
  };
  const version =
    /^\d+$/.exec(asText(fields['timestamp']) ?? '')?.[0].padStart(TIMESTAMP_DIGITS, '0') ?? null;
  return {
    key: uuid,
    version,
    day: event.day,
    entries: event.indicators.length,
    knowledge: { events: [event] },
  };
}

function tagsOf(event: JsonObject): string[] {
  const clusters = asObjects(event['Galaxy']).flatMap((galaxy) => asObjects(galaxy['GalaxyCluster']));
  return [
    ...asObjects(event['Tag']).map((tag) => tag['name']),
    ...clusters.map((cluster) => cluster['tag_name']),
  ].flatMap((name) => asText(name) ?? []);
}

function attributesOf(event: JsonObject): unknown[] {
  const objects = asObjects(event['Object']).filter((object) => !isSet(object['deleted']));
  return [event, ...objects].flatMap((holder) => asArray(holder['Attribute']));
}

function withoutRepeats(indicators: Indicator[]): Indicator[] {
  return [...groupBy(indicators, ({ type, value }) => `${type} ${value}`).values()].flatMap(
    (alike) => alike.find(({ toIds }) => toIds) ?? alike.slice(0, 1),
  );
}
