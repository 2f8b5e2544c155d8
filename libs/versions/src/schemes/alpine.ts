import type { Scheme } from './scheme';
import { isNumber, numberKey, ranks, textKey } from './sort-key';

const RANK = ranks(
  'unknownSuffix',
  'preSuffix',
  'malformedRevision',
  'end',
  'revision',
  'commit',
  'postSuffix',
  'letter',
  'fraction',
  'number',
);
const PRE_SUFFIXES = ['alpha', 'beta', 'pre', 'rc'];
const POST_SUFFIXES = ['cvs', 'svn', 'git', 'hg', 'p'];

function suffixKey(name: string): string {
  if (PRE_SUFFIXES.includes(name)) return RANK.preSuffix + PRE_SUFFIXES.indexOf(name);
  if (POST_SUFFIXES.includes(name)) return RANK.postSuffix + POST_SUFFIXES.indexOf(name);
  return RANK.unknownSuffix + textKey(name);
}

function tokenKey({ 0: token, 1: mark, 2: word = '', 3: digits = '', index }: RegExpExecArray): string {
  if (token.startsWith('~')) return RANK.commit + textKey(token);
  if (mark === '_') return suffixKey(word) + numberKey(digits);
  if (word !== '') return RANK.letter + textKey(word) + numberKey(digits);
  // After a dot, a leading zero makes the digits a decimal fraction: 1.02 comes before 1.1.
  if (mark === '.' && (index === 0 || !/^[1-9]/.test(digits))) return RANK.fraction + textKey(digits);
  return RANK.number + numberKey(digits);
}

function revisionKey(revision: string | undefined): string {
  if (revision === undefined) return RANK.end;
  return revision === '' || isNumber(revision) ? RANK.revision + numberKey(revision) : RANK.malformedRevision;
}

/** apk's `1.2.3a_rc1-r0`. Some advisories write the revision as `.r0`. */
export const alpine: Scheme = {
  sortKey(version) {
    const at = version.search(/-r|\.r\d+$/);
    const [upstream, revision] = at < 0 ? [version] : [version.slice(0, at), version.slice(at + 2)];
    const tokens = upstream.matchAll(/~[\da-f]*|(?=[\w.])([._]?)([A-Za-z]*)(\d*)/g);
    return Array.from(tokens, tokenKey).join('') + revisionKey(revision);
  },
};
