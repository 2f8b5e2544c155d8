import { type Indicator, type IocEvent, SOURCES } from '@trisage/actor-intel';
import { distinct, groupBy } from '@trisage/collections';
import { isDay } from '@trisage/cve-model';
import { asArray, asObject, asObjects, asText, type JsonObject } from '@trisage/text-streams';
import { InvalidRecord, type Tally } from '../files/tally';
import type { KnowledgePart } from '../types';

const ACTOR_TAG = /^misp-galaxy:(?:threat-actor|mitre-(?:[\w-]+-)?intrusion-set)="(.+?)(?: - G\d{4})?"$/;
const TLP_STRICTEST_FIRST = ['red', 'amber+strict', 'amber', 'green', 'white', 'clear'];
const TIMESTAMP_DIGITS = 12;

/** Attribute types that describe an event or its victims, rather than something to look for. */
const NOT_AN_INDICATOR =
  /^(text|comment|other|link|datetime|port|vulnerability|weakness|cpe|attachment|boolean|counter|float|integer|size-in-bytes|mime-type|threat-actor|campaign-.*|target-.*)$/;
/** Pairs whose halves are indicators each. A registry key and its value, or an address and its port, are one. */
const SEPARABLE = /^(domain|filename)\|(.+)$/;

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

function isSet(flag: unknown): boolean {
  return flag === true || flag === 1 || flag === '1' || flag === 'true';
}

function indicatorsOf(attribute: unknown): Indicator[] {
  const fields = asObject(attribute) ?? {};
  const [type, value] = [asText(fields['type']), asText(fields['value'])];
  if (isSet(fields['deleted']) || (type && NOT_AN_INDICATOR.test(type))) return [];
  if (!type || !value) throw new InvalidRecord('an attribute has no type or no value');
  const toIds = isSet(fields['to_ids']);
  const [, firstType, secondType] = SEPARABLE.exec(type) ?? [];
  const [, first, second] = /^(.+)\|([^|]+)$/.exec(value) ?? [];
  if (!firstType || !secondType || !first || !second) return [{ type, value, toIds }];
  return [
    { type: firstType, value: first, toIds },
    { type: secondType === 'ip' ? 'ip-dst' : secondType, value: second, toIds },
  ];
}
