import type { CveRecord, ExploitReference, KevEntry } from '@trisage/cve-model';

/** Some descriptions hold whole stack traces. */
const LONGEST_TEXT = 4_000;
/** Anything longer is a checksum or the like. */
const LONGEST_WORD = 32;
const SHORTEST_PREFIX = 4;
const NAMED_PRODUCTS = 3;
const MOST_LISTED = 200;

/** A term is a word's hash, whose lowest bit tells where the word stood. */
const IN_NAME = 0;
const IN_TEXT = 1;

const FNV_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const [DOT, LETTER_S] = [46, 115];
const NOT_ASCII = /[\u0080-\uffff]/;

export interface Searchable {
  record: CveRecord;
  kev: KevEntry | null;
  exploits: readonly ExploitReference[];
}

/** Where a CVE's terms lie in a pool that many share. */
export interface TermRange {
  pool: Uint32Array;
  start: number;
  end: number;
}

/** Distinct and rising. Nicknames such as EternalBlue are mostly in exploits' titles and in links. */
export function termsOf({ record, kev, exploits }: Searchable): Uint32Array {
  const terms: number[] = [];
  const add = (text: string | null | undefined, place: number, spelling: Spelling = 'stems'): void => {
    if (text) hashWords(text, spelling, (hash) => terms.push(hash + place));
  };
  add(record.title, IN_NAME);
  record.products.slice(0, MOST_LISTED).forEach((product, rank) => {
    if (rank < NAMED_PRODUCTS) add(product, IN_NAME, 'prefixes');
    else add(product, IN_TEXT);
  });
  for (const { title } of exploits.slice(0, MOST_LISTED)) add(title, IN_NAME);
  for (const text of [record.description, kev?.description, ...record.cweIds]) add(text, IN_TEXT);
  for (const { url } of record.references.slice(0, MOST_LISTED))
    add(url.slice(url.lastIndexOf('/', url.length - 2) + 1), IN_TEXT, 'whole');

  const sorted = new Uint32Array(terms).sort();
  let kept = 0;
  for (const term of sorted) {
    if (kept === 0 || term >>> 1 !== (sorted[kept - 1] ?? 0) >>> 1) sorted[kept++] = term;
  }
  return sorted.subarray(0, kept);
}

export function hashesOfQuery(query: string): number[] {
  const hashes = new Set<number>();
  hashWords(query, 'whole', (hash) => hashes.add(hash));
  return [...hashes];
}

/** The share of the words that stand in the CVE's names. Null unless it has them all. */
export function shareInNames({ pool, start, end }: TermRange, hashes: readonly number[]): number | null {
  let named = 0;
  for (const hash of hashes) {
    let low = start;
    for (let high = end; low < high;) {
      const middle = (low + high) >>> 1;
      if ((pool[middle] ?? 0) < hash) low = middle + 1;
      else high = middle;
    }
    const place = low < end ? (pool[low] ?? 0) - hash : -1;
    if (place === IN_NAME) named++;
    else if (place !== IN_TEXT) return null;
  }
  return named / hashes.length;
}

/** `stems` lets "log4j" find "Log4j2"; `prefixes` also lets "postgres" find "PostgreSQL". */
type Spelling = 'whole' | 'stems' | 'prefixes';

// It runs over every character of the catalog, so it makes no string for a word.
function hashWords(given: string, spelling: Spelling, emit: (hash: number) => void): void {
  const text = folded(given.slice(0, LONGEST_TEXT));
  for (let at = 0; at < text.length; at++) {
    const start = at;
    let hash = FNV_BASIS;
    for (let code = text.charCodeAt(at); isInWord(text, at, code); code = text.charCodeAt(++at)) {
      const length = at - start;
      const isPrefix = spelling === 'prefixes' && length >= SHORTEST_PREFIX && length < LONGEST_WORD;
      const isStem = spelling !== 'whole' && length > 2 && isDigit(code) && startsSuffix(text, at);
      if (isPrefix || isStem) emit(termOf(hash));
      const isPlural = code === LETTER_S && length > 3 && !isInWord(text, at + 1, text.charCodeAt(at + 1));
      if (!isPlural || text.charCodeAt(at - 1) === LETTER_S) hash = Math.imul(hash ^ code, FNV_PRIME);
    }
    if (at > start && at - start <= LONGEST_WORD) emit(termOf(hash));
  }
}

/** Whether the digits from here end a word of letters. */
function startsSuffix(text: string, from: number): boolean {
  let at = from;
  while (isDigit(text.charCodeAt(at))) at++;
  return isLetter(text.charCodeAt(from - 1)) && !isLetter(text.charCodeAt(at));
}

/** Lower case, with no accents. A sign from outside ASCII becomes a space, so what is left of them is letters. */
function folded(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const bare = text.replace(/[^\p{L}\p{N}\p{M}.]/gu, ' ').normalize('NFKD');
  return bare.replace(/\p{M}/gu, '').toLowerCase();
}

/** A version such as 2.14.1 is one word. */
function isInWord(text: string, at: number, code: number): boolean {
  if (code === DOT) return isDigit(text.charCodeAt(at - 1)) && isDigit(text.charCodeAt(at + 1));
  return isLetter(code) || isDigit(code);
}

function isLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || code > 127;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function termOf(hash: number): number {
  return ((hash ^ (hash >>> 15)) & ~1) >>> 0;
}
