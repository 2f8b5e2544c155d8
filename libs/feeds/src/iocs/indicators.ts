import type { Indicator } from '@trisage/actor-intel';
import { asObject, asText } from '@trisage/text-streams';
import { InvalidRecord } from '../files/tally';

/** Attribute types that describe an event or its victims, rather than something to look for. */
const NOT_AN_INDICATOR =
  /^(text|comment|other|link|datetime|port|vulnerability|weakness|cpe|attachment|boolean|counter|float|integer|size-in-bytes|mime-type|threat-actor|campaign-.*|target-.*)$/;
/** Pairs whose halves are indicators each. A registry key and its value, or an address and its port, are one. */
const SEPARABLE = /^(domain|filename)\|(.+)$/;

export function isSet(flag: unknown): boolean {
  return flag === true || flag === 1 || flag === '1' || flag === 'true';
}

export function indicatorsOf(attribute: unknown): Indicator[] {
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
