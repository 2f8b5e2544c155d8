import { distinct } from '@trisage/collections';
import { findCveIds } from '@trisage/cve-model';

const WITH_SCHEME = /(?:\b(?:https?|ftp):\/\/|\bwww\.)[^\s<>"'`\]]+/;
const MARKDOWN_TARGET = /(?<=\]\()(?:\/|[a-z]+:(?!:)|[a-z][a-z\d-]*[./])[^\s<>"'`]+/;
/** Only the usual endings, since a path such as `conf.d/site` looks the same. */
const WITHOUT_SCHEME =
  /(?<![\w./@-])(?:[a-z\d-]+\.)+(?:com|net|org|gov|edu|io|dev|ms|co|eu|uk|de)\/[^\s<>"'`\]]+/;
const LINK = new RegExp(
  [WITH_SCHEME, MARKDOWN_TARGET, WITHOUT_SCHEME].map(({ source }) => source).join('|'),
  'gi',
);
const WEB_SCHEME = /^https?:\/\//i;
/** Dotted numbers with their suffixes, Windows updates, and Java's 8u191. */
const VERSION =
  /(?<!\d\.?)\d+(?:\.\d+)+(?:[a-z]{1,5}\d+|[a-z]{1,2}\b)?(?:[-+~_.][a-z]*\d[a-z\d]*)*|\bKB ?\d{6,8}\b|\b\d{1,2}u\d{1,3}\b/gi;
/** Percentages, numbered headings, and addresses that are the same everywhere. */
const NOT_A_VERSION = /(?<![\d.])\d+\.\d+ ?%|^#+ *\d+(?:\.\d+)+|\b(?:127\.0\.0\.1|0\.0\.0\.0)\b/gm;

export interface Unverified {
  cveIds: string[];
  links: string[];
  versions: string[];
}

/** The CVE ids, links and version numbers in an answer that its facts do not hold. */
export function findUnverified(answer: string, facts: object): Unverified {
  const known = valuesIn(facts).join('\n');
  const knownIds = new Set(findCveIds(known));
  const isKnownLink = linkCheck(known);
  // "1.2.3-4ubuntu1" vouches for 1.2.3 too.
  const knownVersions = new Set(
    versionsIn(known).flatMap((version) => [version, version.replace(/[-+~_].*/, '')].map(versionKey)),
  );
  const prose = answer.replace(LINK, ' ').replace(NOT_A_VERSION, ' ');
  return {
    cveIds: findCveIds(answer.replace(/\p{Pd}/gu, '-')).filter((id) => !knownIds.has(id)),
    links: linksIn(answer).filter((link) => !isKnownLink(link)),
    versions: versionsIn(prose).filter((version) => !knownVersions.has(versionKey(version))),
  };
}

/** The web addresses in an answer that its facts hold too. */
export function findVerifiedLinks(answer: string, facts: object): string[] {
  return linksIn(answer)
    .filter((link) => WEB_SCHEME.test(link))
    .filter(linkCheck(valuesIn(facts).join('\n')));
}

function linkCheck(known: string): (link: string) => boolean {
  const keys = new Set(linksIn(known).map(linkKey));
  // A package's name, such as golang.org/x/net, may stand inside a longer text.
  return (link) => keys.has(linkKey(link)) || (!/^(?:[a-z]+:|www\.)/i.test(link) && known.includes(link));
}

function valuesIn(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(valuesIn);
  // A CVSS score of 10 is quoted as 10.0.
  if (typeof value === 'number') return [String(value), value.toFixed(1)];
  return typeof value === 'string' ? [value] : [];
}

function linksIn(text: string): string[] {
  return distinct((text.match(LINK) ?? []).map((link) => link.replace(/[.,;:!?*_)|\\]+$/, '')));
}

function linkKey(link: string): string {
  return link.replace(/^https?:\/\/|\/$/gi, '');
}

function versionsIn(text: string): string[] {
  return distinct(text.match(VERSION) ?? []);
}

/** 2.17 is 2.17.0. */
function versionKey(version: string): string {
  return version.toLowerCase().replace(/ |(?:\.0)+$/g, '');
}
