import { InputError, type JsonObject, parseJson, peekText, readJson, readLines } from '@trisage/text-streams';
import type { Tally } from './tally';

export interface JsonRecord {
  value: unknown;
  line: number;
}

const FIRST_LINE_CHARS = 256 * 1024;

/** Reads one object, several in a row, an array of them, or one per line. */
export async function* readJsonRecords(
  source: AsyncIterable<string>,
  tally: Tally,
): AsyncIterable<JsonRecord[]> {
  const { head, text } = await peekText(source, FIRST_LINE_CHARS);
  const firstLine = /^\s*(\{[^\r\n]*)[\r\n]/.exec(head)?.[1];
  if (firstLine && parseJson(firstLine) !== undefined) return yield* readOnePerLine(text, tally);
  const isArray = /^\s*\[/.test(head);
  yield* readJson(text, { open: (path) => isArray && path.length === 0 });
}

async function* readOnePerLine(text: AsyncIterable<string>, tally: Tally): AsyncIterable<JsonRecord[], void> {
  // A broken line is skipped, unless it is the last one, which means that the file is cut off.
  let brokenLine: number | null = null;
  for await (const lines of readLines(text)) {
    const records: JsonRecord[] = [];
    for (const { text: json, line } of lines) {
      if (json.trim() === '') continue;
      if (brokenLine !== null) tally.skip(`line ${brokenLine}`, 'the line is not valid JSON');
      const value = parseJson(json);
      brokenLine = value === undefined ? line : null;
      if (value !== undefined) records.push({ value, line });
    }
    yield records;
  }
  if (brokenLine !== null)
    throw new InputError('the last line is cut short or not valid JSON', `line ${brokenLine}`);
}

/** Passes on each entry of the list under `key`, and returns the document's other fields. */
export async function readJsonList(
  text: AsyncIterable<string>,
  key: string,
  use: (entry: unknown, place: string) => void,
): Promise<JsonObject> {
  const others = new Map<unknown, unknown>();
  for await (const items of readJson(text, { open: (path) => path.length === 0 || path.join() === key })) {
    for (const { path, value, line } of items) {
      if (path.length === 1) others.set(path[0], value);
      else use(value, `line ${line}`);
    }
  }
  return Object.fromEntries(others) as JsonObject;
}
