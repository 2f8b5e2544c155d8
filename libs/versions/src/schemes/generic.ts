import type { Scheme } from './scheme';
import { isNumber, numberKey, ranks, releaseKey, textKey } from './sort-key';
import { splitEpoch, splitRelease } from './split';

// A dash starts the packager's revision, which counts only after all of the upstream version.
const RANK = ranks('preRelease', 'end', 'revision', 'word', 'number');
const PRE_RELEASES = ['~', 'dev', 'alpha', 'beta', 'milestone', 'pre', 'preview', 'rc', 'cr', 'snapshot'];
const RELEASES = ['ga', 'final', 'release'];

/** An initial marks a pre-release only before a number: 3.12.0b1 is a beta, but 1.0.2b is a patch. */
function spellOutInitials(version: string): string {
  return version
    .replace(/(?<=\d)a(?=\d)/g, 'alpha')
    .replace(/(?<=\d)b(?=\d)/g, 'beta')
    .replace(/(?<=[\d.-])m(?=\d)/g, 'milestone');
}

function partKey(part: string): string {
  if (isNumber(part)) return RANK.number + numberKey(part);
  if (part === '-') return RANK.revision;
  if (PRE_RELEASES.includes(part)) return RANK.preRelease + PRE_RELEASES.indexOf(part);
  return RELEASES.includes(part) ? '' : RANK.word + textKey(part);
}

/** For a product whose rules are not known: what the common ways to number versions agree on. */
export const generic: Scheme = {
  hasEpoch: true,
  sortKey(version) {
    const [epoch, text] = splitEpoch(spellOutInitials(version.toLowerCase()));
    // Java's 1.8.0_291 has a fourth number.
    const [release, rest] = splitRelease(text.replace(/(?<=\d)_(?=\d)/g, '.'));
    const parts = rest.match(/\d+|[a-z]+|~|-(?=r?\d)/g) ?? [];
    return numberKey(epoch) + releaseKey(release) + parts.map(partKey).join('') + RANK.end;
  },
};
