import { SOURCES, type TechniqueMapping } from '@trisage/actor-intel';
import { asObject, asText, type JsonPath, parseDate, readJson } from '@trisage/text-streams';
import { requireCveId } from '../files/ids';
import type { Tally } from '../files/tally';
import type { KnowledgePart } from '../types';
import { requireTechniqueId } from './technique-id';

/** The Mappings Explorer's file for KEV: one object per CVE, technique and role. */
export async function readMappingsJson(text: AsyncIterable<string>, tally: Tally): Promise<KnowledgePart> {
  const mappings: TechniqueMapping[] = [];
  let metadata: Record<string, unknown> = {};
  for await (const items of readJson(text, { open: isEnvelope })) {
    for (const { path, value, line } of items) {
      if (path[0] === 'metadata') metadata = asObject(value) ?? {};
      const mapping = path.length === 2 && tally.take(`line ${line}`, () => toMapping(asObject(value) ?? {}));
      if (mapping) mappings.push(mapping);
    }
  }
  // This publisher always puts the month first.
  const day = parseDate(asText(metadata['mapping_framework_version']) ?? '', 'month-first');
  const key = `kev-${asText(metadata['technology_domain']) ?? 'enterprise'}`;
  return { key, version: day, day, entries: mappings.length, knowledge: { mappings } };
}

function isEnvelope(path: JsonPath): boolean {
  return path.length === 0 || (path.length === 1 && path[0] === 'mapping_objects');
}

function toMapping(object: Record<string, unknown>): TechniqueMapping | null {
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
