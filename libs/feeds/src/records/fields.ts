import { distinct, maxBy } from '@trisage/collections';
import {
  type CvssRating,
  type CvssVersion,
  isSameRating,
  mergeReferences,
  type Reference,
  type Ssvc,
} from '@trisage/cve-model';
import {
  asInstant,
  asNumber,
  asObject,
  asObjects,
  asText,
  asTexts,
  type JsonObject,
} from '@trisage/text-streams';

// References are shown as links, so a `javascript:` one must not get through.
const LINKABLE = /^(https?|ftp):\/\//i;

/** The objects under `key` in each parent. A loop, because `flatMap` is several times slower. */
export function childrenOf(parents: JsonObject[], key: string): JsonObject[] {
  const children: JsonObject[] = [];
  for (const parent of parents) {
    for (const child of asObjects(parent[key])) children.push(child);
  }
  return children;
}

/** The English text of a list of `{ lang, value }`, else the first. */
export function englishText(translations: unknown): string | null {
  const all = asObjects(translations);
  const english = all.find(({ lang }) => typeof lang === 'string' && /^en/i.test(lang));
  return asText(english?.['value']) ?? asText(all[0]?.['value']);
}

/** Adds the rating in a CVSS object, which NVD and CVE JSON 5 lay out alike, unless it is invalid or a repeat. */
export function addRating(
  ratings: CvssRating[],
  cvssData: unknown,
  { version, ratedBy, primary }: { version: CvssVersion; ratedBy: string; primary: boolean },
): void {
  const cvss = asObject(cvssData);
  const score = asNumber(cvss?.['baseScore']);
  if (score === null || score < 0 || score > 10) return;
  const vector = asText(cvss?.['vectorString']);
  const rating = { version, score, vector, ratedBy, primary };
  if (!ratings.some((other) => isSameRating(rating, other))) ratings.push(rating);
}

/** One reference per URL, with the tags of all its mentions. A tag that `spell` does not know is dropped. */
export function readReferences(
  mentions: JsonObject[],
  spell: (tag: string) => string | undefined = (tag) => tag,
): Reference[] {
  const references = mentions.flatMap((mention) => {
    const url = asText(mention['url']);
    const tags = distinct(asTexts(mention['tags']).flatMap((tag) => spell(tag) ?? []));
    return url && LINKABLE.test(url) ? { url, tags } : [];
  });
  return mergeReferences(references);
}

/** The latest of the assessments, each an object with `options` and a `timestamp`. */
export function latestSsvc(assessments: unknown[]): Ssvc | null {
  const all = asObjects(assessments).flatMap((assessment) => toSsvc(assessment) ?? []);
  return maxBy(all, ({ assessedOn }) => assessedOn ?? '') ?? null;
}

function toSsvc({ options, timestamp }: JsonObject): Ssvc | null {
  // CVE JSON 5 has "Technical Impact" where NVD has "technicalImpact", and values come in either case.
  const values = new Map<string, string | undefined>();
  for (const option of asObjects(options)) {
    for (const name in option)
      values.set(name.replace(' ', '').toLowerCase(), asText(option[name])?.toLowerCase());
  }
  const exploitation = oneOf(values.get('exploitation'), ['none', 'poc', 'active']);
  const automatable = oneOf(values.get('automatable'), ['yes', 'no']);
  const technicalImpact = oneOf(values.get('technicalimpact'), ['partial', 'total']);
  if (!exploitation && !automatable && !technicalImpact) return null;
  return {
    exploitation,
    automatable: automatable && automatable === 'yes',
    technicalImpact,
    assessedOn: asInstant(timestamp)?.slice(0, 10) ?? null,
  };
}

function oneOf<const T extends string>(value: string | undefined, allowed: T[]): T | null {
  return allowed.find((candidate) => candidate === value) ?? null;
}
