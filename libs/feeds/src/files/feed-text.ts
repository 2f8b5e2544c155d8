import { decodeText, InputError, peekText } from '@trisage/text-streams';
import type { FeedFile } from '../types';

const OPENING_CHARS = 256;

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
