import { InputError, InputTooLargeError } from '../input-error';
import { MAX_NESTING, MAX_VALUE_CHARS } from '../limits';

const NEWLINE = 0x0a;
const SPACE = 0x20;
const QUOTE = 0x22;
const OPEN_BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const END_OF_WORD = /[\s,\]}]/g;

export const TOO_DEEP = `the JSON is nested more than ${MAX_NESTING} levels deep`;

/** Finds where one JSON value ends, across chunks and in one pass. Judging its syntax is left to JSON.parse. */
export class ValueScanner {
  /** The value so far. */
  text = '';
  lastLine: number;
  readonly kind: 'container' | 'string' | 'word';
  private depth = 0;
  private inString = false;
  private escaped = false;

  constructor(
    firstCharacter: string,
    readonly firstLine: number,
    private readonly maxDepth: number,
  ) {
    this.lastLine = firstLine;
    if (firstCharacter === '{' || firstCharacter === '[') this.kind = 'container';
    else this.kind = firstCharacter === '"' ? 'string' : 'word';
  }

  /** The index after the value's end, or -1 when it goes on in the next chunk. */
  take(chunk: string, from: number): number {
    const end = this.kind === 'word' ? endOfWord(chunk, from) : this.endOfDelimited(chunk, from);
    this.text += chunk.slice(from, end < 0 ? undefined : end);
    if (this.text.length > MAX_VALUE_CHARS)
      throw new InputTooLargeError('one JSON value is too large to read', `line ${this.firstLine}`);
    return end;
  }

  private endOfDelimited(chunk: string, from: number): number {
    let at = from;
    if (this.inString) {
      at = this.endOfString(chunk, at);
      if (at < 0 || this.depth === 0) return at;
    }
    while (at < chunk.length) {
      const code = chunk.charCodeAt(at++);
      if (code === SPACE) continue;
      if (code === QUOTE) {
        at = this.endOfString(chunk, at);
        if (at < 0 || this.depth === 0) return at;
      } else if (code === NEWLINE) {
        this.lastLine++;
      } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
        if (++this.depth > this.maxDepth) throw new InputError(TOO_DEEP, `line ${this.lastLine}`);
      } else if ((code === CLOSE_BRACE || code === CLOSE_BRACKET) && --this.depth === 0) {
        return at;
      }
    }
    return -1;
  }

  // Strings are most of a document, and indexOf crosses them many times faster than a loop.
  private endOfString(chunk: string, from: number): number {
    let at = this.escaped ? from + 1 : from;
    for (;;) {
      const quote = chunk.indexOf('"', at);
      const stop = quote < 0 ? chunk.length : quote;
      let backslashes = 0;
      while (stop - backslashes > at && chunk.charCodeAt(stop - backslashes - 1) === BACKSLASH) backslashes++;
      this.inString = quote < 0;
      this.escaped = quote < 0 && backslashes % 2 === 1;
      if (quote < 0) return -1;
      if (backslashes % 2 === 0) return quote + 1;
      at = quote + 1;
    }
  }
}

function endOfWord(chunk: string, from: number): number {
  END_OF_WORD.lastIndex = from;
  return END_OF_WORD.exec(chunk)?.index ?? -1;
}
