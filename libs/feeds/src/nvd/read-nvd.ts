import type { SourceRecord } from '@trisage/cve-model';
import { asNumber, InputError, type JsonPath, readJson } from '@trisage/text-streams';
import { isJsonWith } from '../files/feed-text';
import type { Tally } from '../files/tally';
import { recordReader } from '../records/record-reader';
import { toNvdRecord } from './nvd-record';

const NVD_MARK = /"format"\s*:\s*"NVD_CVE"|"vulnerabilities"\s*:\s*\[\s*\{\s*"cve"\s*:\s*\{/;

/** Reads NVD 2.0 feed files and saved API pages. */
export const readNvd = recordReader({
  recordName: 'NVD 2.0 record',
  detect: (head) => isJsonWith(head, NVD_MARK),
  memberName: /\/nvdcve-2\.0-[^/]*\.json$/,
  parse: parseNvd,
});

function isEnvelope(path: JsonPath): boolean {
  return path.length === 0 || (path.length === 1 && path[0] === 'vulnerabilities');
}

async function* parseNvd(text: AsyncIterable<string>, tally: Tally): AsyncGenerator<SourceRecord[], boolean> {
  let declared: number | null = null;
  let found = 0;
  for await (const items of readJson(text, { open: isEnvelope })) {
    const records: SourceRecord[] = [];
    for (const { path, value, line } of items) {
      if (path.length === 2) {
        // Files often come as a single line, where only the entry's number helps to find it.
        const record = tally.take(`line ${line}, entry ${++found}`, () => toNvdRecord(value));
        if (record) records.push(record);
      } else if (path[0] === 'resultsPerPage') {
        // Summed, for pages that were saved one after another in one file.
        declared = (declared ?? 0) + (asNumber(value) ?? 0);
      } else if (path[0] === 'format' && value !== 'NVD_CVE') {
        throw new InputError('this is not a file of NVD CVE records', `line ${line}`);
      }
    }
    yield records;
  }
  if (declared !== null && declared !== found) throw new InputError(countMismatch(declared, found));
  return declared === 0;
}

export function countMismatch(declared: number | null, found: number): string {
  return `"resultsPerPage" says ${declared}, but "vulnerabilities" holds ${found}`;
}
