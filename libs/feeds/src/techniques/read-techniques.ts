import { hasCsvHeader } from '@trisage/text-streams';
import { startsAsJson } from '../files/feed-text';
import { headOf, isJsonWith } from '../files/head';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import { isMappingsHeader, readMappingsCsv } from './mappings-csv';
import { readMappingsJson } from './mappings-json';

export function isTechniques(head: string): boolean {
  return (
    isJsonWith(head, /"mapping_framework"\s*:\s*"(kev|cve)"|"capability_id"\s*:\s*"CVE-/) ||
    hasCsvHeader(head, /primary.?impact/i, isMappingsHeader)
  );
}

/** Reads either CVE-to-technique mapping of the Center for Threat-Informed Defense. */
export const readTechniques = knowledgeReader({
  fileName: 'CVE-to-technique mapping',
  detect: isTechniques,
  async parse(text, tally, file) {
    const read = startsAsJson(await headOf(file)) ? readMappingsJson : readMappingsCsv;
    const part = await read(text, tally);
    tally.assertSomeUsed('CVE-to-technique mapping');
    return [part];
  },
});
