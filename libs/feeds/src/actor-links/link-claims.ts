import { nameKey, SOURCES, type UseClaim } from '@trisage/actor-intel';
import { distinct } from '@trisage/collections';
import { asText, asTexts, headerTest, quoted } from '@trisage/text-streams';
import { requireCveId } from '../files/ids';
import { InvalidRecord } from '../files/tally';
import { webLink, withPlainCveIds } from '../knowledge/prose';

/** What spreadsheets and people put in a cell that has no value. */
const PLACEHOLDER = /^(#?n\/a|null|none|nan|tbd|unknown|[\p{Pd}?]+)$/iu;

/** What people call each field, as plain names. */
export const LINK_FIELDS = {
  actor: ['actor', 'actorname', 'threatactor'],
  cve: ['cve', 'cveid', 'cves', 'cveids'],
  evidence: ['evidence'],
  url: ['url', 'refurl', 'link', 'reference'],
  source: ['source'],
};

export type LinkField = keyof typeof LINK_FIELDS;

export function claimsOfLink(
  get: (field: LinkField) => unknown,
  onWarning: (reason: string) => void,
): UseClaim[] {
  function text(field: LinkField): string | null {
    const value = asText(get(field))?.replace(/\s+/g, ' ');
    return value && !PLACEHOLDER.test(value) ? value : null;
  }

  const actor = text('actor');
  if (!actor || !nameKey(actor)) throw new InvalidRecord('it names no actor');
  const cveIds = withPlainCveIds(asTexts(get('cve')).join(' ')).match(/[^\s,;|&]+/g) ?? [null];
  const ids = distinct(cveIds.map(requireCveId));
  const evidence = text('evidence');
  if (!evidence) throw new InvalidRecord('it has no evidence');
  const written = text('url');
  const url = webLink(written);
  if (written && !url)
    onWarning(`the url ${quoted(written)} is not an http or https address; kept without it`);
  const source = text('source') ?? SOURCES.operator;
  return ids.map((cveId) => ({ source, basis: 'operator', actor, cveId, evidence, url }));
}

export function hasFields(names: readonly string[], fields: LinkField[]): boolean {
  return headerTest(fields.map((field) => LINK_FIELDS[field]))(names);
}
