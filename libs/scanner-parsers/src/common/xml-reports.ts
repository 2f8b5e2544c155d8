import { InputError, readXml, type XmlChoice, type XmlEvent } from '@trisage/text-streams';
import type { ReportEvent, ScannerFormat } from '../types';

/** Reads one XML report. */
export interface XmlReader {
  /** Asked for the elements below the root, which is always walked. */
  choose(name: string, parents: readonly string[]): XmlChoice;
  read(event: XmlEvent): ReportEvent | ReportEvent[];
  end(): Iterable<ReportEvent[]>;
}

/** `readerOf` gives the reader for a root element, and nothing for the root of another format. */
export function xmlParser(
  formatName: string,
  readerOf: (root: string) => (new () => XmlReader) | false | undefined,
): ScannerFormat['parse'] {
  return async function* (text) {
    let reader: XmlReader | undefined;
    function choose(name: string, parents: readonly string[]): XmlChoice {
      if (reader && parents.length > 0) return reader.choose(name, parents);
      const Reader = readerOf(name);
      if (!Reader) throw new InputError(`the file is not ${formatName}: its root is <${name}>`);
      reader ??= new Reader();
      return 'walk';
    }
    for await (const events of readXml(text, { choose }))
      yield events.flatMap((event) => reader?.read(event) ?? []);
    yield* reader?.end() ?? [];
  };
}
