import { decodeText, InputError, peekText, readHead } from '@trisage/text-streams';
import { withFileName } from '../feed-error';
import type { FeedFile } from '../types';

const OPENING_CHARS = 256;

const HEAD_CHARS = 8192;
const JSON_SCHEMA = /"\$schema"\s*:\s*"https?:\/\/json-schema\.org/;

/** The file's text. Markup is refused up front: it is what a proxy or a wrong link serves in a feed's place. */
export async function* textOf(file: FeedFile): AsyncIterable<string> {
  const { head, text, close } = await peekText(decodeText(file.open()), OPENING_CHARS);
  try {
    if (head.trimStart().startsWith('<')) throw new InputError('this is an HTML or XML page, not a feed');
    yield* text;
  } finally {
    await close();
  }
}

export function startsAsJson(head: string): boolean {
  return /^\s*(\{|\[\s*[{\]])/.test(head);
}

/** As much of a file's text as it takes to tell what the file is. */
export function headOf(file: FeedFile): Promise<string> {
  return withFileName(file.name, () => readHead(file.open(), HEAD_CHARS));
}

/** Whether this is the start of JSON data with all these marks. A schema for the data has them too. */
export function isJsonWith(head: string, ...marks: RegExp[]): boolean {
  return startsAsJson(head) && marks.every((mark) => mark.test(head)) && !JSON_SCHEMA.test(head);
}
