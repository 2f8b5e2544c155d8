import { findCveIds } from '@trisage/cve-model';

const CITATION = /\s*\(Citation:(?:[^()]|\([^()]*\))*\)/g;
const MARKDOWN_LINK = /\[([^[\]]*)\]\((https?:\/\/(?:[^\s()]|\([^\s()]*\))*)\)/g;
const CODE_MARKS = /<\/?code>|`/g;
const LOOSE_CVE_ID = /\bCVE[\p{Pd}\u2212_ ]{1,3}(\d{4})[\p{Pd}\u2212_](?=\d{4})/giu;
const SENTENCE_END =
  /\s*\n\s*|(?<=[.!?]["”)]?)(?<!\b(?:e\.g|i\.e|U\.S|U\.K|vs|Inc|Ltd|Mr|No)\.) +(?=["“]?\p{Lu})/u;

const DENIAL =
  /\blow[- ]confidence|\bpotential exploitation|\bno evidence|\bunconfirmed|\b(?:not|never) (?:been |yet )*(?:observed|seen|known|exploit|use)/i;

/** Word processors turn the hyphens of an id into dashes. */
export function withPlainCveIds(text: string): string {
  return text.replace(LOOSE_CVE_ID, 'CVE-$1-');
}

export function withoutLinks(markdown: string): string {
  return markdown.replace(MARKDOWN_LINK, '$1');
}

export function linksIn(markdown: string): string[] {
  return [...markdown.matchAll(MARKDOWN_LINK)].flatMap(([, , url]) => webLink(url) ?? []);
}

/** Null unless it is an http or https address: these end up as links on a page. */
export function webLink(text: string | null | undefined): string | null {
  return text && /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? text : null;
}

/** The sentences that name a CVE, without citations and markup. */
export function sentencesWithCves(prose: string | null): string[] {
  if (!prose || !/CVE/i.test(prose)) return [];
  const plain = withoutLinks(prose.replace(CITATION, ' ')).replace(CODE_MARKS, '');
  return withPlainCveIds(plain)
    .split(SENTENCE_END)
    .filter((sentence) => /CVE-\d{4}-\d{4}/i.test(sentence))
    .map((sentence) =>
      sentence
        .replace(/\s+/g, ' ')
        .replace(/ (?=[.,;](?: |$))/g, '')
        .trim(),
    );
}

/** The CVEs that sentences about an actor give as its own. One that doubts or denies the use gives none. */
export function statedUses(sentences: string[]): { cveId: string; evidence: string }[] {
  return sentences
    .filter((sentence) => !DENIAL.test(sentence))
    .flatMap((evidence) => findCveIds(evidence).map((cveId) => ({ cveId, evidence })));
}
