import { InputTooLargeError } from './input-error';
import { MAX_VALUE_CHARS } from './limits';

export interface TextLine {
  text: string;
  line: number;
}

export const LINE_BREAK = /\r\n?|\n/;

/** Yields every line, blank ones too, without its line break (LF, CRLF or CR). */
export async function* readLines(text: AsyncIterable<string>): AsyncIterable<TextLine[]> {
  let unfinished = '';
  let afterReturn = false;
  let line = 1;
  for await (const chunk of text) {
    if (chunk === '') continue;
    const parts = (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).split(LINE_BREAK);
    afterReturn = chunk.endsWith('\r');
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? '';
    if (unfinished.length > MAX_VALUE_CHARS)
      throw new InputTooLargeError('the line is too long to read', `line ${line}`);
    if (parts.length > 0) yield parts.map((part) => ({ text: part, line: line++ }));
  }
  if (unfinished !== '') yield [{ text: unfinished, line }];
}
