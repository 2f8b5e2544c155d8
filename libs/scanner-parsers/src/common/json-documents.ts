import { InputError, type JsonPath, readJson } from '@trisage/text-streams';
import type { ReportEvent, ScannerFormat } from '../types';
import { Warnings } from './warnings';

/** Reads one top-level object of a file. */
export interface DocumentReader {
  /** Whether to walk into this container. It is the only sign of an empty one, and comes ahead of `read`. */
  open(path: JsonPath, kind: 'object' | 'array'): boolean;
  read(path: JsonPath, value: unknown, line: number): ReportEvent[];
  /** Null when this was some other JSON, such as a log record. */
  end(): ReportEvent[] | null;
}

/** The parser of a format whose documents need nothing of each other. */
export function jsonDocumentParser(
  formatName: string,
  newReader: (key: string, warnings: Warnings) => DocumentReader,
): ScannerFormat['parse'] {
  return async function* (text) {
    const warnings = new Warnings();
    yield* readJsonDocuments(text, formatName, (key) => newReader(key, warnings));
    yield warnings.toEvents();
  };
}

/** Streams the reports in a file: one, several in a row, or several in an array (joined with `jq -s`). */
export async function* readJsonDocuments(
  text: AsyncIterable<string>,
  formatName: string,
  newReader: (key: string) => DocumentReader,
): AsyncIterable<ReportEvent[]> {
  const readers = new Map<string, DocumentReader>();
  let documents = 0;
  let sawReport = false;

  function open(fullPath: JsonPath, kind: 'object' | 'array'): boolean {
    if (fullPath.length === 0) documents++;
    const { key, path } = locate(documents, fullPath);
    if (path.length > 0) return readers.get(key)?.open(path, kind) ?? false;
    if (kind === 'object') readers.set(key, newReader(key));
    return kind === 'object' || fullPath.length === 0;
  }

  function endBefore(current: DocumentReader | null): ReportEvent[] {
    const ended: ReportEvent[][] = [];
    for (const [key, reader] of readers) {
      if (reader === current) break;
      readers.delete(key);
      const events = reader.end();
      if (events) ended.push(events);
    }
    sawReport ||= ended.length > 0;
    return ended.flat();
  }

  for await (const items of readJson(text, { open })) {
    yield items.flatMap(({ document, path: fullPath, value, line }) => {
      const { key, path } = locate(document, fullPath);
      const reader = readers.get(key);
      return reader ? [...endBefore(reader), ...reader.read(path, value, line)] : [];
    });
  }
  const events = endBefore(null);
  if (!sawReport) throw new InputError(`the file is JSON, but not ${formatName}`);
  yield events;
}

function locate(document: number, path: JsonPath): { key: string; path: JsonPath } {
  const [first] = path;
  return typeof first === 'number'
    ? { key: `${document}.${first}`, path: path.slice(1) }
    : { key: `${document}`, path };
}
