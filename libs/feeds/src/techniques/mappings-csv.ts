import { SOURCES, type TechniqueMapping } from '@trisage/actor-intel';
import { headerTest } from '@trisage/text-streams';
import { forEachCsvRow } from '../files/csv-rows';
import { requireCveId, requireTechniqueId } from '../files/ids';
import type { Tally } from '../files/tally';
import type { KnowledgePart } from '../types';

const ROLES = ['exploitation_technique', 'primary_impact', 'secondary_impact', 'uncategorized'];

export const isMappingsHeader = headerTest(['CVE ID', 'Primary Impact', 'Exploitation Technique']);

/** The older mapping: one row per CVE, and one column per role. */
export async function readMappingsCsv(text: AsyncIterable<string>, tally: Tally): Promise<KnowledgePart> {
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
