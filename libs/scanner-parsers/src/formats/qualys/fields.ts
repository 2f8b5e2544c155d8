import type { CsvRow, XmlElement } from '@trisage/text-streams';
import { cell } from '../../common/csv-reports';

/** A row or an element. Qualys's exports give the same facts under many names, so one reader serves both. */
export interface Fields {
  line: number;
  /** The first of these that has a value. Names are in upper case with underscores; columns match loosely. */
  get(...names: string[]): string | null;
}

export function fieldsOfRow(row: CsvRow): Fields {
  return { line: row.line, get: (...names) => cell(row, ...names) };
}

/** `known` holds what the XML keeps outside the element's children: in attributes, or in its parent. */
export function fieldsOfElement(element: XmlElement, known: Record<string, string | null> = {}): Fields {
  return {
    line: element.line,
    get(...names) {
      for (const name of names) {
        const value = known[name] ?? textIn(element, name);
        if (value && value !== '-') return value;
      }
      return null;
    },
  };
}

/** Follows a path such as `CVE_ID_LIST/CVE_ID/ID`, and joins all that it finds. */
function textIn(element: XmlElement, path: string): string | null {
  let found = [element];
  for (const name of path.split('/')) found = found.flatMap((parent) => parent.childrenNamed(name));
  return found.map(decodedText).join('\n').trim() || null;
}

function decodedText(element: XmlElement): string {
  const text = element.text() ?? '';
  return element.attribute('base64') === 'true' ? Buffer.from(text, 'base64').toString() : text;
}
