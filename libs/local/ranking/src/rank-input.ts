import { type PreparedReport, prepareReport } from '@trisage/finding-model';
import { detectFormat, type FormatId, HEAD_CHARS, readReport } from '@trisage/scanner-parsers';
import { decodeText, readHead } from '@trisage/text-streams';
import { type CveList, looksLikeCveList, readCveList } from './cve-list';
import type { AddedReport } from './report-findings';

export type RankInput = { filename: string } & ({ report: PreparedReport } | { list: CveList });

/** The same once a report's components have been matched. */
export type ReadInput = { filename: string } & (AddedReport | { list: CveList });

/** Whether ranking it needs OSV's advisories. */
export function listsPackages(input: RankInput, match = false): boolean {
  return (
    'report' in input &&
    input.report.assets.some(({ components }) => components && (match || !components().isScanned))
  );
}

/** Reads a report or a list of CVE ids. The bytes are read once, so a pipe will do. */
export async function readRankInput(
  filename: string,
  bytes: AsyncIterable<Uint8Array>,
  format?: FormatId,
): Promise<RankInput> {
  const source = bytes[Symbol.asyncIterator]();
  const seen: Uint8Array[] = [];
  async function* fromStart(remember: boolean): AsyncGenerator<Uint8Array> {
    yield* [...seen];
    for (let next = await source.next(); !next.done; next = await source.next()) {
      if (remember) seen.push(next.value);
      yield next.value;
    }
  }

  try {
    const head = await readHead(fromStart(true), HEAD_CHARS);
    if (!format && !detectFormat(head) && looksLikeCveList(head)) {
      return { filename, list: await readCveList(decodeText(fromStart(false))) };
    }
    return { filename, report: prepareReport(await readReport(fromStart(false), { format })) };
  } finally {
    await source.return?.();
  }
}
