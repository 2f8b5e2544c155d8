import { peekText, xmlRootName } from '@trisage/text-streams';
import type { ScannerFormat } from '../types';

type Layout = Pick<ScannerFormat, 'detect' | 'parse'>;

const PEEKED_CHARS = 256 * 1024;
// Not anywhere in a line: JSON strings and CSV cells quote markup too.
const LINE_OF_MARKUP = /^[ \t]*<[?!A-Za-z]/m;

/** Joins the two exports of one scanner into one format. */
export function xmlOrCsv(xml: Layout, csv: Layout): Layout {
  return {
    detect: (head) => (xml.detect(head) && LINE_OF_MARKUP.test(head)) || csv.detect(head),
    async *parse(source) {
      const { head, text, close } = await peekText(source, PEEKED_CHARS);
      try {
        yield* (csv.detect(head) || xmlRootName(head) === null ? csv : xml).parse(text);
      } finally {
        await close();
      }
    },
  };
}
