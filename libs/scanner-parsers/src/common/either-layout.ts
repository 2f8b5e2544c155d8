import { peekText, xmlRootName } from '@trisage/text-streams';
import type { ScannerFormat } from '../types';

export type Layout = Pick<ScannerFormat, 'detect' | 'parse'>;

const PEEKED_CHARS = 256 * 1024;
// Not anywhere in a line: JSON strings and CSV cells quote markup too.
const LINE_OF_MARKUP = /^[ \t]*<[?!A-Za-z]/m;

/** Joins a scanner's XML and CSV exports into one format. */
export function xmlOrCsv(xml: Layout, csv: Layout): Layout {
  return {
    detect: (head) => (xml.detect(head) && LINE_OF_MARKUP.test(head)) || csv.detect(head),
    parse: parserByHead((head) => (csv.detect(head) || xmlRootName(head) === null ? csv : xml).parse),
  };
}

/** Parses a format with several layouts by the parser that `choose` picks from the start of the text. */
export function parserByHead(choose: (head: string) => Layout['parse']): Layout['parse'] {
  return async function* (source) {
    const { head, text, close } = await peekText(source, PEEKED_CHARS);
    try {
      yield* choose(head)(text);
    } finally {
      await close();
    }
  };
}

/** Log lines may come first, and JSON may quote markup, so whichever of the two starts a line first decides. */
export function isXmlNotJson(head: string): boolean {
  return /^[ \t]*(<|\{|\[\s*\{)/m.exec(head)?.[1] === '<';
}
