import { plainName } from '@trisage/text-streams';

/** What people call each field, as plain names. */
export const LINK_FIELDS = {
  actor: ['actor', 'actorname', 'threatactor'],
  cve: ['cve', 'cveid', 'cves', 'cveids'],
  evidence: ['evidence'],
  url: ['url', 'refurl', 'link', 'reference'],
  source: ['source'],
};

export type LinkField = keyof typeof LINK_FIELDS;

export function hasFields(names: string[], fields: LinkField[]): boolean {
  const present = names.map(plainName);
  return fields.every((field) => LINK_FIELDS[field].some((name) => present.includes(name)));
}
