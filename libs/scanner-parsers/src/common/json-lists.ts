import { asObject, InputError, type JsonObject, type JsonPath, readJson } from '@trisage/text-streams';
import type { ScannerFormat } from '../types';
import { ReportBuilder } from './report-builder';

/** An object at the top of a file, or in arrays there: a report, a page of an API's answer, or a lone item. */
export interface ListDocument {
  key: string;
  line: number;
  /** All but its lists, by their paths, such as `hits.total`. While items are read, only those that came before. */
  fields: JsonObject;
  /** How many items each list that it has holds. */
  counts: Map<string, number>;
}

export interface ListItem {
  list: string;
  line: number;
  document: ListDocument;
}

export interface ListReader {
  /** The paths of the arrays whose elements are read one by one, such as `hits.hits`. */
  lists: readonly string[];
  /** The same for objects whose values are the items. */
  maps?: readonly string[];
  /** `[]` is how the service says that it has nothing. */
  mayBeEmpty?: boolean;
  read(item: JsonObject, place: ListItem): void;
  /** False when this was some other JSON, such as a log record. */
  endDocument(document: ListDocument): boolean;
  end?(): void;
}

/** The parser of a format that is lists of items. The documents of a file, such as an API's pages, are one report. */
export function jsonListParser(
  formatName: string,
  newReader: (report: ReportBuilder) => ListReader,
): ScannerFormat['parse'] {
  return async function* (text) {
    const report = new ReportBuilder();
    const reader = newReader(report);
    const walker = new ListWalker(reader, report);
    for await (const items of readJson(text, walker)) {
      for (const { document, path, value, line } of items) walker.read(document, path, value, line);
      yield report.take();
    }
    if (!walker.end()) throw new InputError(`the file is JSON, but not ${formatName}`);
    reader.end?.();
    yield* report.end();
  };
}

class ListWalker {
  /** `open` runs ahead of `read`, so several can be waiting. */
  private readonly documents = new Map<string, ListDocument>();
  private readonly paths: readonly string[];
  private current: ListDocument | undefined;
  private sawReport = false;
  private sawValue = false;

  constructor(
    private readonly reader: ListReader,
    private readonly report: ReportBuilder,
  ) {
    this.paths = [...reader.lists, ...(reader.maps ?? [])];
  }

  readonly open = (fullPath: JsonPath, kind: 'object' | 'array', number: number): boolean => {
    const { key, path } = locate(number, fullPath);
    if (path.length === 0) {
      if (kind === 'array') return true;
      this.sawValue = true;
      const fields = Object.create(null) as JsonObject;
      this.documents.set(key, { key, line: 0, fields, counts: new Map() });
      return true;
    }
    const name = path.join('.');
    const isList = (kind === 'array' ? this.reader.lists : this.reader.maps)?.includes(name) ?? false;
    if (isList) this.documents.get(key)?.counts.set(name, 0);
    return isList || (kind === 'object' && this.paths.some((list) => list.startsWith(`${name}.`)));
  };

  read(number: number, fullPath: JsonPath, value: unknown, line: number): void {
    this.sawValue = true;
    const { key, path } = locate(number, fullPath);
    const document = this.documents.get(key);
    if (!document) return this.report.warnings.add('Items skipped for not being objects', line);
    if (document !== this.current) this.endBefore((this.current = document));
    document.line ||= line;

    const [name, parent] = [path.join('.'), path.slice(0, -1).join('.')];
    // PowerShell writes a list of one as the element alone.
    const list = [parent, name].find((candidate) => this.paths.includes(candidate));
    if (list === undefined) {
      document.fields[name] = value;
      return;
    }
    const isEmpty = value === null && list === name;
    document.counts.set(list, (document.counts.get(list) ?? 0) + Number(!isEmpty));
    const item = asObject(value);
    if (item) this.reader.read(item, { list, line, document });
    else if (!isEmpty) this.report.warnings.add('Items skipped for not being objects', line);
  }

  /** Whether the file was of the reader's format. */
  end(): boolean {
    this.endBefore(null);
    return this.sawReport || (!this.sawValue && this.reader.mayBeEmpty === true);
  }

  private endBefore(next: ListDocument | null): void {
    for (const [key, document] of this.documents) {
      if (document === next) return;
      this.documents.delete(key);
      if (this.reader.endDocument(document)) this.sawReport = true;
    }
  }
}

function locate(document: number, path: JsonPath): { key: string; path: JsonPath } {
  const firstName = path.findIndex((step) => typeof step === 'string');
  const depth = firstName < 0 ? path.length : firstName;
  return { key: [document, ...path.slice(0, depth)].join('.'), path: path.slice(depth) };
}
