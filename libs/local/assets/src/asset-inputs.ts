import { type OwnerRule, parseCidr, splitTags } from '@trisage/finding-model';
import { assetContext, type InputType, nameText, readContext } from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import { asObject } from '@trisage/text-streams';
import type { ContextUpdate } from './asset-editor';

const MOST_TAGS = 100;
const MOST_RULES = 1_000;
const shortText = nameText(300);

export const tagList: InputType<string[]> = {
  schema: { type: 'array', items: { type: 'string' }, maxItems: MOST_TAGS },
  expected: `a list of up to ${MOST_TAGS} short texts`,
  read(value) {
    const given: unknown[] = Array.isArray(value) ? value : [value];
    const tags = given.every((tag) => shortText.read(tag)) ? splitTags(given) : undefined;
    return tags && tags.length <= MOST_TAGS ? tags : undefined;
  },
};

export const contextUpdate: InputType<ContextUpdate> = {
  ...assetContext,
  read(value) {
    const set = assetContext.read(value);
    const sent = Object.keys(set ? (value as object) : {});
    return set && { set, clear: sent.length === 0 ? 'all' : sent.filter((name) => !(name in set)) };
  },
};

export const OWNER_RULE_SCHEMA = {
  type: 'object',
  properties: {
    cidr: { type: 'string', nullable: true, example: '192.0.2.0/24' },
    name: { type: 'string', nullable: true, example: 'web-*.example.com' },
    os: { type: 'string', nullable: true, example: 'Windows' },
    owner: { type: 'string', nullable: true },
    tags: tagList.schema,
    context: contextUpdate.schema,
  },
};

export const ownerRuleList: InputType<OwnerRule[]> = {
  schema: { type: 'array', items: OWNER_RULE_SCHEMA, maxItems: MOST_RULES },
  expected: `a list of up to ${MOST_RULES} rules`,
  read: (value) =>
    Array.isArray(value) && value.length <= MOST_RULES
      ? value.map((rule, index) => readRule(rule, `rules[${index}]`))
      : undefined,
};

function readRule(rule: unknown, place: string): OwnerRule {
  const given = asObject(rule);
  if (!given) throw invalid(place, `${place} must be an object.`);
  const unknown = Object.keys(given).find((field) => !Object.hasOwn(OWNER_RULE_SCHEMA.properties, field));
  if (unknown) throw invalid(`${place}.${unknown}`, `${place}.${unknown} is not a known field.`);
  const field = <T>(name: string, { read, expected }: Pick<InputType<T>, 'read' | 'expected'>): T | null => {
    const value = given[name] == null || given[name] === '' ? null : read(given[name]);
    if (value === undefined) throw invalid(`${place}.${name}`, `${place}.${name} must be ${expected}.`);
    return value;
  };
  return {
    cidr: field('cidr', {
      expected: 'a range such as 192.0.2.0/24',
      read: (value) => parseCidr(shortText.read(value) ?? '') ?? undefined,
    }),
    name: field('name', shortText),
    os: field('os', shortText),
    owner: field('owner', shortText),
    tags: field('tags', tagList) ?? [],
    context:
      field('context', { ...assetContext, read: (value) => readContext(value, `${place}.context`) }) ?? {},
  };
}
