import { asText, type CsvRow, hasCsvHeader, headerTest, quoted } from '@trisage/text-streams';
import { forEachCsvRow } from '../files/csv-rows';
import { dayInName } from '../files/days';
import { InvalidRecord } from '../files/tally';
import { knowledgeReader } from '../knowledge/knowledge-reader';

const isCweHeader = headerTest(['CWE-ID', 'Name', 'Weakness Abstraction']);

/** Reads the names in a CSV view of the CWE list. */
export const readCwe = knowledgeReader({
  fileName: 'CWE list',
  detect: (head) => hasCsvHeader(head, /weakness.?abstraction/i, isCweHeader),
  async parse(text, tally, file) {
    const cweNames: Record<string, string> = {};
    await forEachCsvRow(text, isCweHeader, tally, (row, place) => {
      const entry = tally.take(place, () => toEntry(row));
      if (entry) cweNames[entry.id] = entry.name;
    });
    tally.assertSomeUsed('CWE entry');
    const entries = Object.keys(cweNames).length;
    return [{ key: 'names', version: null, day: dayInName(file.name), entries, knowledge: { cweNames } }];
  },
});

function toEntry(row: CsvRow): { id: string; name: string } {
  const number = /^(?:CWE-)?([1-9]\d{0,4})$/i.exec(row.get('CWE-ID') ?? '')?.[1];
  if (!number) throw new InvalidRecord(`${quoted(row.get('CWE-ID'))} is not a CWE id`);
  const name = asText(row.get('Name'));
  if (!name) throw new InvalidRecord('it has no name');
  return { id: `CWE-${number}`, name };
}
