import { SOURCES, type TechniqueMapping } from '@trisage/actor-intel';
import {
  asObject,
  asText,
  at,
  hasCsvHeader,
  headerTest,
  type JsonObject,
  parseDate,
} from '@trisage/text-streams';
import { forEachCsvRow } from '../files/csv-rows';
import { headOf, isJsonWith, startsAsJson } from '../files/feed-text';
import { requireCveId, requireTechniqueId } from '../files/ids';
import { readJsonList } from '../files/json-records';
import type { Tally } from '../files/tally';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import type { KnowledgePart } from '../types';

const ROLES = ['exploitation_technique', 'primary_impact', 'secondary_impact', 'uncategorized'];

const isMappingsHeader = headerTest(['CVE ID', 'Primary Impact', 'Exploitation Technique']);

/** Reads either CVE-to-technique mapping of the Center for Threat-Informed Defense. */
export const readTechniques = knowledgeReader({
  fileName: 'CVE-to-technique mapping',
  detect: (head) =>
    isJsonWith(head, /"mapping_framework"\s*:\s*"(kev|cve)"|"capability_id"\s*:\s*"CVE-/) ||
    hasCsvHeader(head, /primary.?impact/i, isMappingsHeader),
  async parse(text, tally, file) {
    const read = startsAsJson(await headOf(file)) ? readMappingsJson : readMappingsCsv;
    const part = await read(text, tally);
    tally.assertSomeUsed('CVE-to-technique mapping');
    return [part];
  },
});

/** The Mappings Explorer's file for KEV: one object per CVE, technique and role. */
async function readMappingsJson(text: AsyncIterable<string>, tally: Tally): Promise<KnowledgePart> {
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

/** The older mapping: one row per CVE, and one column per role. */
async function readMappingsCsv(text: AsyncIterable<string>, tally: Tally): Promise<KnowledgePart> {
  const mappings: TechniqueMapping[] = [];
  await forEachCsvRow(text, isMappingsHeader, tally, (row, place) => {
    const cveId = tally.take(place, () => requireCveId(row.get('CVE ID')));
    if (!cveId) return;
    for (const role of ROLES) {
      for (const written of row.get(role)?.match(/[^;,\s]+/g) ?? []) {
        const techniqueId = tally.take(place, () => requireTechniqueId(written));
        if (techniqueId) mappings.push({ source: SOURCES.ctidCve, cveId, techniqueId, role });
      }
    }
  });
  return {
    key: 'attack-to-cve',
    version: null,
    day: null,
    entries: mappings.length,
    knowledge: { mappings },
  };
}
