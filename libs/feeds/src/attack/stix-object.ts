import { asInstant, asObject, asObjects, asText, asTexts, type JsonObject } from '@trisage/text-streams';
import { InvalidRecord } from '../files/tally';
import { sentencesWithCves, webLink } from '../knowledge/prose';

/** The few fields that are kept of each object, since a bundle is about 50 MB. */
export interface StixObject {
  id: string;
  type: string;
  /** Revoked or deprecated. */
  retired: boolean;
  name: string;
  aliases: string[];
  attackId: string | null;
  url: string | null;
  domains: string[];
  modifiedAt: string | null;
  sentences: string[];
  relation: { type: string; from: string; to: string } | null;
}

export function toStixObject(value: unknown): StixObject {
  const object = asObject(value) ?? {};
  const [id, type, name] = [asText(object['id']), asText(object['type']), asText(object['name'])];
  if (!id || !type) throw new InvalidRecord('the object has no id or no type');
  if (type === 'intrusion-set' && !name) throw new InvalidRecord('the group has no name');
  const page = asObjects(object['external_references']).find((reference) =>
    /^mitre-(\w+-)?attack$/.test(asText(reference['source_name']) ?? ''),
  );
  return {
    id,
    type,
    retired: object['revoked'] === true || object['x_mitre_deprecated'] === true,
    name: name ?? '',
    aliases: asTexts(object['aliases']),
    attackId: asText(page?.['external_id']),
    url: webLink(asText(page?.['url'])),
    domains: asTexts(object['x_mitre_domains']),
    modifiedAt: asInstant(object['modified']),
    sentences: sentencesWithCves(asText(object['description'])),
    relation: type === 'relationship' ? toRelation(object) : null,
  };
}

function toRelation(object: JsonObject): StixObject['relation'] {
  const [type, from, to] = ['relationship_type', 'source_ref', 'target_ref'].map((key) =>
    asText(object[key]),
  );
  if (!type || !from || !to) throw new InvalidRecord('the relationship lacks its type or one of its ends');
  return { type, from, to };
}
