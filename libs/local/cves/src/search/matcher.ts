import { cveKey, findCveIds, parseCveId } from '@trisage/cve-model';
import { hashesOfQuery, shareInNames } from '@trisage/server/catalog';
import type { IndexEntry } from './entry-table';

export const MATCH_KINDS = ['id', 'advisory', 'keyword'] as const;

const KEYS_PER_YEAR = cveKey('CVE-0001-0000');
/** In points of the score: a word in a CVE's name is worth two bands. */
export const NAME_BONUS = 40;
/** More than any score, so that what was asked for by name comes first. */
export const EXACT = 1_000;

const YEAR_AND_NUMBER = /^(?:cve[-_ ]?)?(\d{4})[-_ ](\d{0,10})$|^cve[-_ ]?(\d{4})$/i;
const NUMBER = /^\d{3,10}$/;

export interface Matcher {
  kind: (typeof MATCH_KINDS)[number];
  isNickname?: true;
  /** What to add to the score for ranking. Null when the CVE does not match. */
  bonusOf(entry: IndexEntry): number | null;
}

/** Text pasted from documents has typographic dashes. */
export function normalizeQuery(query: string): string {
  return query.replace(/\p{Pd}/gu, '-').trim();
}

/** The id that the query spells in full, however loosely. */
export function wholeIdOf(query: string): string | null {
  const [, year, number] = YEAR_AND_NUMBER.exec(query) ?? [];
  return parseCveId(`CVE-${year}-${number}`);
}

export function matcherOf(
  query: string,
  cvesOfAdvisory: readonly string[],
  cvesOfNickname: readonly string[] = [],
): Matcher {
  if (cvesOfAdvisory.length > 0) return { kind: 'advisory', bonusOf: among(cvesOfAdvisory) };
  const [, year, digits = '', yearAlone] = YEAR_AND_NUMBER.exec(query) ?? [];
  if (year ?? yearAlone) {
    const [first, wholeId] = [Number(year ?? yearAlone) * KEYS_PER_YEAR, wholeIdOf(query)];
    const exactKey = wholeId && cveKey(wholeId);
    const bonusOf = ({ key }: IndexEntry): number | null => {
      if (key === exactKey) return EXACT;
      return key >= first && key < first + KEYS_PER_YEAR && startsWith(key - first, digits) ? 0 : null;
    };
    return { kind: 'id', bonusOf };
  }
  const ids = findCveIds(query);
  if (ids.length > 0) return { kind: 'id', bonusOf: among(ids) };

  const hashes = hashesOfQuery(query);
  const byWords = (entry: IndexEntry): number | null => {
    const share = hashes.length > 0 ? shareInNames(entry, hashes) : null;
    return share && share * NAME_BONUS;
  };
  if (cvesOfNickname.length > 0) {
    const byNickname = among(cvesOfNickname);
    return { kind: 'keyword', isNickname: true, bonusOf: (entry) => byNickname(entry) ?? byWords(entry) };
  }
  if (!NUMBER.test(query)) return { kind: 'keyword', bonusOf: byWords };
  // A bare number may be part of an id, or a model's or a port's.
  const wanted = Number(query);
  const byNumber = (entry: IndexEntry): number | null => {
    const number = entry.key - Math.floor(entry.key / KEYS_PER_YEAR) * KEYS_PER_YEAR;
    if (number === wanted) return EXACT / 2;
    return byWords(entry) ?? (startsWith(number, query) ? 0 : null);
  };
  return { kind: 'id', bonusOf: byNumber };
}

function among(ids: readonly string[]): Matcher['bonusOf'] {
  const keys = new Set(ids.map(cveKey));
  return ({ key }) => (keys.has(key) ? EXACT : null);
}

/** As an id spells the number: with four digits at least. */
function startsWith(number: number, digits: string): boolean {
  let [length, rest] = [4, number];
  for (let limit = 10_000; number >= limit; limit *= 10) length++;
  if (length < digits.length) return false;
  for (; length > digits.length; length--) rest = Math.floor(rest / 10);
  return rest === Number(digits);
}
