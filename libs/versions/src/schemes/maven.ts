import type { Scheme } from './scheme';
import { dropTrailing, isNumber, numberKey, ranks, textKey } from './sort-key';

/**
 * Maven's own comparison is circular for a pre-release after a dotted zero: 2 < 2-1 < 2.0.RC1 < 2.
 * Here that pre-release stays below its release, and so below 2-1.
 */
const RANK = ranks(
  'dottedPreRelease',
  'dashedPreRelease',
  'zeroBeforePreRelease',
  'end',
  'dottedQualifier',
  'dashedQualifier',
  'dashedNumber',
  'dottedNumber',
);
const QUALIFIER = ranks('servicePack', 'other');
const PRE_RELEASES = ['alpha', 'beta', 'milestone', 'rc', 'snapshot'];
const RELEASES = ['ga', 'final', 'release'];
const INITIALS: Record<string, string> = { a: 'alpha', b: 'beta', m: 'milestone' };

interface Item {
  text: string;
  /** A change between digits and letters counts as a dash. */
  dotted: boolean;
}

function canonical(text: string, beforeDigit: boolean): string {
  if (isNumber(text)) return text.replace(/^0+(?=\d)/, '');
  if (text === 'cr') return 'rc';
  return beforeDigit && text.length === 1 ? (INITIALS[text] ?? text) : text;
}

/** Without what means nothing: the word "final", and zeros before a dash or at the end. */
function itemsOf(version: string): Item[] {
  const items: Item[] = [];
  const dropZeros = (): void => dropTrailing(items, ({ text }) => text === '0');
  for (const { 0: token, index } of version.matchAll(/\d+|[^\d.-]+/g)) {
    const text = canonical(token, isNumber(version.charAt(index + token.length)));
    const dotted = index === 0 || version[index - 1] === '.';
    if (!dotted) dropZeros();
    if (!RELEASES.includes(text)) items.push({ text, dotted });
  }
  dropZeros();
  return items;
}

function itemKey({ text, dotted }: Item): string {
  if (isNumber(text)) return (dotted ? RANK.dottedNumber : RANK.dashedNumber) + numberKey(text);
  const stage = PRE_RELEASES.indexOf(text);
  if (stage >= 0) return (dotted ? RANK.dottedPreRelease : RANK.dashedPreRelease) + stage;
  const qualifier = text === 'sp' ? QUALIFIER.servicePack : QUALIFIER.other + textKey(text);
  return (dotted ? RANK.dottedQualifier : RANK.dashedQualifier) + qualifier;
}

/** The "Version Order Specification" of Maven's POM reference. */
export const maven: Scheme = {
  sortKey(version) {
    const keys = [RANK.end];
    let beforePreRelease = false;
    for (const item of itemsOf(version.toLowerCase()).reverse()) {
      if (item.text !== '0') beforePreRelease = PRE_RELEASES.includes(item.text);
      keys.push(item.text === '0' && beforePreRelease ? RANK.zeroBeforePreRelease : itemKey(item));
    }
    return keys.reverse().join('');
  },
};
