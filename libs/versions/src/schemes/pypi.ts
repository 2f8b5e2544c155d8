import type { Scheme } from './scheme';
import { dropTrailing, isNumber, isZero, listKey, numberKey, ranks, releaseKey, textKey } from './sort-key';

const PEP_440 = new RegExp(
  [
    /^v?(?:(?<epoch>\d+)!)?(?<release>\d(?:[\d.]*\d)?)/,
    /(?:[-_.]?(?<phase>alpha|beta|preview|pre|rc|a|b|c)[-_.]?(?<pre>\d*))?/,
    /(?:-(?<barePost>\d+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>\d*))?/,
    /(?:[-_.]?dev[-_.]?(?<dev>\d*))?/,
    /(?:\+(?<local>[a-z\d][\w.-]*))?$/,
  ]
    .map((piece) => piece.source)
    .join(''),
);

const FORMAT = ranks('legacy', 'pep440');
const PHASE = ranks('dev', 'alpha', 'beta', 'candidate', 'final');
const PART = ranks('word', 'number');
const POST = ranks('absent', 'present');
const DEV = ranks('present', 'absent');
const LEGACY_WORDS = new Map([
  ['pre', 'c'],
  ['preview', 'c'],
  ['rc', 'c'],
  ['dev', '@'],
  ['-', 'final-'],
]);

function partKey(part: string): string {
  return isNumber(part) ? PART.number + numberKey(part) : PART.word + textKey(part);
}

function phaseKey(phase: string): string {
  return phase.startsWith('a') ? PHASE.alpha : phase.startsWith('b') ? PHASE.beta : PHASE.candidate;
}

function pep440Key(fields: Record<string, string | undefined>): string {
  const { epoch, release = '', phase, pre, barePost, post = barePost, dev, local = '' } = fields;
  const unphased = dev !== undefined && post === undefined ? PHASE.dev : PHASE.final;
  return [
    numberKey(epoch),
    releaseKey(release),
    phase === undefined ? unphased : phaseKey(phase) + numberKey(pre),
    post === undefined ? POST.absent : POST.present + numberKey(post),
    dev === undefined ? DEV.absent : DEV.present + numberKey(dev),
    listKey((local.match(/[a-z\d]+/g) ?? []).map(partKey)),
  ].join('');
}

/** The order that setuptools gave versions before PEP 440, in which a word below "final" is a pre-release. */
function legacyKey(version: string): string {
  const parts: string[] = [];
  for (const token of [...(version.match(/\d+|[a-z]+|-|[^\da-z.-]+/g) ?? []), 'final']) {
    const part = LEGACY_WORDS.get(token) ?? token;
    if (!isNumber(part)) {
      if (part < 'final') dropTrailing(parts, (earlier) => earlier === 'final-');
      dropTrailing(parts, isZero);
    }
    parts.push(part);
  }
  return listKey(parts.map(partKey));
}

/** PEP 440. As in pip, the versions that do not follow it come before all that do. */
export const pypi: Scheme = {
  // A distribution's 2.3ubuntu1 sorts below 1.0.
  mayMisorder: (version) => !PEP_440.test(version.toLowerCase()),
  sortKey(version) {
    const text = version.toLowerCase();
    const fields = PEP_440.exec(text)?.groups;
    return fields ? FORMAT.pep440 + pep440Key(fields) : FORMAT.legacy + legacyKey(text);
  },
};
