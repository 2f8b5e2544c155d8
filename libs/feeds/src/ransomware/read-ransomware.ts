import { text as readAll } from 'node:stream/consumers';
import type { UseClaim } from '@trisage/actor-intel';
import { asText, InputError, plainName } from '@trisage/text-streams';
import { InvalidRecord } from '../files/tally';
import { baseNameOf } from '../files/feed-files';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import { claimsOfRow, type TableRow } from './table-row';

const HEADER = /^[ \t]*\|(?=.*\|\s*CVE)(?=.*\|\s*Ransomware Group)/im;
const RULE = /^[|\s:-]+$/;

/** Reads one Markdown page of the Ransomware Vulnerability Matrix. */
export const readRansomware = knowledgeReader({
  fileName: 'ransomware table',
  detect: (head) => HEADER.test(head),
  async parse(text, tally, file) {
    const page = await readAll(text);
    const lines = page.split(/\r\n?|\n/).map((line) => line.trim());
    const claims: UseClaim[] = [];
    let header: string[] = [];
    for (const [index, line] of lines.entries()) {
      const place = `line ${index + 1}`;
      if (HEADER.test(line)) header = cellsOf(line).map(plainName);
      else if (line.startsWith('#')) header = [];
      else if (header.length > 0 && line.startsWith('|') && !RULE.test(line)) {
        if (index === lines.length - 1 && isCutShort(line, header))
          throw new InputError('the last row is cut short', place);
        claims.push(...(tally.take(place, () => claimsOfRow(toRow(line, header))) ?? []));
      }
    }
    tally.assertSomeUsed('row of a ransomware table');
    // The title, unlike the file's name, survives a download and a renaming.
    const key = asText(/^#{1,2} +(.+)/m.exec(page)?.[1]) ?? baseNameOf(file.name);
    return [{ key, version: null, day: null, entries: claims.length, knowledge: { claims } }];
  },
});

function cellsOf(line: string): string[] {
  return line
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

/** Markdown lets a row go without its last bar, so a closed link counts as an end too. */
function isCutShort(line: string, header: string[]): boolean {
  return cellsOf(line).length < header.length || !/[|)]$/.test(line);
}

function toRow(line: string, header: string[]): TableRow {
  const cells = cellsOf(line);
  if (cells.slice(header.length).some(Boolean))
    throw new InvalidRecord('the row has more cells than the header');
  const cell = (name: string): string => cells[header.findIndex((title) => title.startsWith(name))] ?? '';
  return {
    product: cell('product'),
    cves: cell('cve'),
    groups: cell('ransomwaregroup'),
    sources: cell('source'),
  };
}
