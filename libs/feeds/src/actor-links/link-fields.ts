import { headerTest } from '@trisage/text-streams';

/** What people call each field, as plain names. */
export const LINK_FIELDS = {
  actor: ['actor', 'actorname', 'threatactor'],
  cve: ['cve', 'cveid', 'cves', 'cveids'],
  evidence: ['evidence'],
  url: ['url', 'refurl', 'link', 'reference'],
  source: ['source'],
};

export type LinkField = keyof typeof LINK_FIELDS;

export function hasFields(names: readonly string[], fields: LinkField[]): boolean {
  return headerTest(fields.map((field) => LINK_FIELDS[field]))(names);
}
