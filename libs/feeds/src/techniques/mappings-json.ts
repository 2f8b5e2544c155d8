import { SOURCES, type TechniqueMapping } from '@trisage/actor-intel';
import { asObject, asText, at, type JsonObject, parseDate } from '@trisage/text-streams';
import { requireCveId, requireTechniqueId } from '../files/ids';
import { readJsonList } from '../files/json-records';
import type { Tally } from '../files/tally';
import type { KnowledgePart } from '../types';

/** The Mappings Explorer's file for KEV: one object per CVE, technique and role. */
export async function readMappingsJson(text: AsyncIterable<string>, tally: Tally): Promise<KnowledgePart> {
  const mappings: TechniqueMapping[] = [];
  const { metadata } = await readJsonList(text, 'mapping_objects', (entry, place) => {
    const mapping = tally.take(place, () => toMapping(asObject(entry) ?? {}));
    if (mapping) mappings.push(mapping);
  });
  // This publisher always puts the month first.
  const day = parseDate(asText(at(metadata, 'mapping_framework_version')) ?? '', 'month-first');
  const key = `kev-${asText(at(metadata, 'technology_domain')) ?? 'enterprise'}`;
  return { key, version: day, day, entries: mappings.length, knowledge: { mappings } };
}

function toMapping(object: JsonObject): TechniqueMapping | null {
  if (object['status'] === 'non_mappable' || object['mapping_type'] === 'non_mappable') return null;
  const techniqueName = asText(object['attack_object_name']);
  return {
    source: SOURCES.ctidKev,
    cveId: requireCveId(object['capability_id']),
    techniqueId: requireTechniqueId(asText(object['attack_object_id'])),
    role: asText(object['mapping_type']) ?? 'uncategorized',
    ...(techniqueName && { techniqueName }),
  };
}
