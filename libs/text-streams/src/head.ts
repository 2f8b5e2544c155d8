import { decodeText } from './decode/decode-text';
import { peek } from './peek';

export interface PeekedText {
  head: string;
  /** The whole text, head included. */
  text: AsyncIterable<string>;
  /** Closes the source, for a caller that decides not to read `text`. */
  close(): Promise<void>;
}

/** Looks at the first `chars` characters without using them up. */
export async function peekText(text: AsyncIterable<string>, chars: number): Promise<PeekedText> {
  const { seen, all, close } = await peek(text, chars);
  return { head: seen.join('').slice(0, chars), text: all, close };
}

/** Decodes the first `chars` characters and closes the source. */
export async function readHead(bytes: AsyncIterable<Uint8Array>, chars: number): Promise<string> {
  const { head, close } = await peekText(decodeText(bytes), chars);
  await close();
  return head;
}
