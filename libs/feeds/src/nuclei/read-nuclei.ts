import { asObject, asText, type JsonObject } from '@trisage/text-streams';
import { encodePath, exploitReader, type IndexEntry } from '../exploits/exploit-reader';
import { isJsonWith } from '../files/feed-text';
import { requireCveId } from '../files/ids';
import { readJsonRecords } from '../files/json-records';
import { InvalidRecord } from '../files/tally';

const TEMPLATES_URL = 'https://github.com/projectdiscovery/nuclei-templates/blob/main';

function isNuclei(head: string): boolean {
  return isJsonWith(head, /"ID"\s*:\s*"CVE-/, /"file_path"\s*:/);
}

/** Reads the `cves.json` of nuclei-templates. */
export const readNuclei = exploitReader('Nuclei template', isNuclei, async (text, add, tally) => {
  for await (const templates of readJsonRecords(text, tally)) {
    for (const { value, line } of templates) add(`line ${line}`, () => toEntry(asObject(value) ?? {}));
  }
});

function toEntry(template: JsonObject): IndexEntry {
  const id = requireCveId(template['ID']);
  const path = asText(template['file_path']);
  if (!path) throw new InvalidRecord(`the template for ${id} has no "file_path"`);
  return {
    cveIds: [id],
    latestDay: null,
    reference: {
      source: 'nuclei',
      maturity: 'template',
      title: asText(asObject(template['Info'])?.['Name']),
      url: `${TEMPLATES_URL}/${encodePath(path)}`,
      publishedOn: null,
    },
  };
}
