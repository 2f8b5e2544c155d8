import { distinct } from '@trisage/collections';
import { parseCveId } from '@trisage/cve-model';
import { asInstant, asObject, asText, asTexts } from '@trisage/text-streams';
import { InvalidRecord } from '../files/tally';
import type { Advisory } from '../types';

export function toAdvisory(value: unknown): Advisory {
  const record = asObject(value) ?? {};
  const id = asText(record['id']);
  if (!id) throw new InvalidRecord('the advisory has no id');
  const aliases = asTexts(record['aliases']);
  // OSV files some records under the CVE id itself.
  const names = [id, ...aliases, ...asTexts(record['upstream'])];
  return {
    id,
    aliases: distinct(aliases.filter((alias) => alias !== id && !parseCveId(alias))),
    cveIds: distinct(names.flatMap((name) => parseCveId(name) ?? [])),
    withdrawn: Boolean(record['withdrawn']),
    modifiedAt: asInstant(record['modified']),
  };
}
