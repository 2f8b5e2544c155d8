import { InputError, peekText, readJson, readLines } from '@trisage/text-streams';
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
  if (firstLine && parsed(firstLine) !== undefined) return yield* readOnePerLine(text, tally);
  const isArray = /^\s*\[/.test(head);
  yield* readJson(text, { open: (path) => isArray && path.length === 0 });
}

async function* readOnePerLine(text: AsyncIterable<string>, tally: Tally): AsyncIterable<JsonRecord[], void> {
  // A broken line is one odd record, unless it turns out to be the last.
  let brokenLine: number | null = null;
  for await (const lines of readLines(text)) {
    const records: JsonRecord[] = [];
    for (const { text: json, line } of lines) {
      if (json.trim() === '') continue;
      if (brokenLine !== null) tally.skip(`line ${brokenLine}`, 'the line is not valid JSON');
      const value = parsed(json);
      brokenLine = value === undefined ? line : null;
      if (value !== undefined) records.push({ value, line });
    }
    yield records;
  }
  if (brokenLine !== null)
    throw new InputError('the last line is cut short or not valid JSON', `line ${brokenLine}`);
}

/** Undefined for text that is not JSON. */
export function parsed(json: string): unknown {
  try {
    return JSON.parse(json.trim()) as unknown;
  } catch {
    return undefined;
  }
}
