import { distinct } from '@trisage/collections';
import { findCveIds } from '@trisage/cve-model';

const CUE =
  /\b(?:chain(?:ed|able|ing)|chains?(?= (?:it |this \w{1,15} )?(?:along )?with| CVE-)|exploit chain|in (?:conjunction|combination|tandem) with|combin(?:ed|ing)(?= with| CVE-)|(?:used|exploited|leveraged) together)\b/i;
const NOT_A_CHAIN =
  /\b(?:supply|certificate|kill)[ -]chain|(?:\b(?:not|never|cannot|no evidence)|n't)\b[^,;]{0,40}\b(?:chain|combin|conjunction|together)/i;
/** What follows these is about another CVE, not a further step. */
const ASIDE =
  /;|\b(?:as represented by|distinct from|different (?:\w{1,15} )?(?:from|than)|not the same|unlike|related to|similar to|(?:patch )?bypass (?:for|of)|(?:patch|fix) (?:for|of))\b/i;
const SELF = /\bthis (?:vulnerability|cve|flaw|issue)\b/i;
const ID = /CVE-\d{4}-\d{4,10}/gi;
/** Between two members of a list: a comma or "and", perhaps after a short remark on the first. */
const LIST_GAP =
  /^\)?(?: \([^()]{0,60}\)| on \w{1,20})?(?:,? (?:and|or|with|and then|followed by)|,|\/) ?\(?$/i;
const ALTERNATIVES = /\bor CVE-|\d on \w{1,20},? and CVE-\d{4}-\d{4,10} on /i;
const IN_ORDER = /\b(?:followed by|and then) CVE-/i;
/** How far from the cue the other CVE may be named. */
const NEAR = 60;

export interface Claim {
  sentence: string;
  steps: string[];
  /** The sentence gives the order. */
  ordered: boolean;
}

/** The sets of CVEs that a text says were chained. `about` is the CVE that it need not name. */
export function claimsIn(text: string, about: string | null): Claim[] {
  if (!CUE.test(text)) return [];
  return text
    .replace(/\(Citation:[^)]{0,300}\)/g, ' ')
    .replace(/\s+/g, ' ')
    .split(/(?<=[.!?]["”]?) (?=[A-Z["“])| ; /)
    .flatMap((sentence) =>
      setsIn(sentence, about)
        .map(distinct)
        .filter((steps) => steps.length > 1)
        .map((steps) => ({ sentence: sentence.trim(), steps, ordered: IN_ORDER.test(sentence) })),
    );
}

function setsIn(sentence: string, about: string | null): string[][] {
  const cue = CUE.exec(sentence);
  if (!cue || NOT_A_CHAIN.test(sentence)) return [];
  const clauses = sentence.slice(0, cue.index).split(ASIDE);
  const [after = ''] = sentence.slice(cue.index + cue[0].length).split(ASIDE);
  const before =
    clauses[0] && !sentence.slice(0, cue.index).includes(';') ? clauses[0] : (clauses.at(-1) ?? '');
  const named = listsIn(before).at(-1) ?? [];
  const subject = about && (named.length === 0 || SELF.test(before)) ? [about] : named;
  const partners = after.search(ID) <= NEAR ? (listsIn(after)[0] ?? []) : [];
  // "A and B, combined with stolen passwords" does not join A to B.
  if (partners.length === 0)
    return /\bwith\b/i.test(cue[0] + after.slice(0, 6)) ? [] : [[...subject, ...named]];
  return subject.length > 0 && ALTERNATIVES.test(after)
    ? partners.map((partner) => [...subject, partner])
    : [[...subject, ...partners]];
}

function listsIn(text: string): string[][] {
  const lists: string[][] = [];
  let end = 0;
  for (const { 0: id, index } of text.matchAll(ID)) {
    const last = lists.at(-1);
    if (last && LIST_GAP.test(text.slice(end, index))) last.push(...findCveIds(id));
    else lists.push(findCveIds(id));
    end = index + id.length;
  }
  return lists;
}
