import { hasCsvHeader, type HeaderTest, readCsv } from '@trisage/text-streams';
import type { ReportEvent } from '../../types';
import { HostCsv, isHostHeader } from './host-csv';
import { isWebHeader, WebCsv } from './web-csv';

const isHeader: HeaderTest = (cells) => isHostHeader(cells) || isWebHeader(cells);

export function isQualysCsv(head: string): boolean {
  return hasCsvHeader(head, /\bqid\b/i, isHeader);
}

export async function* readQualysCsv(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const preamble: string[][] = [];
  let layout: HostCsv | WebCsv | undefined;
  for await (const rows of readCsv(text, { isHeader, onPreamble: (cells) => preamble.push(cells) })) {
    for (const row of rows) {
      layout ??= isHostHeader(row.header) ? new HostCsv(preamble) : new WebCsv();
      layout.read(row);
    }
  }
  yield* layout?.events() ?? [];
}
