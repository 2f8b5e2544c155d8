import { maxBy } from '@trisage/collections';
import { hasCsvHeader, InputError, plainName, quoted } from '@trisage/text-streams';
import type { CsvMapping } from '../../types';
import { NAMING_FIELDS } from './mapping';
import { columnsIn } from './table';

export interface ChosenMapping {
  mapping: CsvMapping;
  /** The file has more columns than the mapping knows, so it may be another tool's. */
  isWider: boolean;
}

/** The mapping whose header the file has. Of several, the one that knows the most columns counts. */
export function chooseMapping(head: string, mappings: readonly CsvMapping[]): ChosenMapping | null {
  const headers = mappings.map((mapping) => ({ mapping, names: mapping.header.map(plainName) }));
  let fitting: ChosenMapping[] = [];
  const isHeader = (cells: readonly string[]): boolean => {
    const present = new Set(columnsIn(cells).map(plainName));
    const found = headers
      .filter(({ names }) => names.every((name) => present.has(name)))
      .map(({ mapping, names }) => ({ mapping, isWider: present.size > names.length }))
      .filter(({ mapping, isWider }) => !isWider || !couldBeInventory(mapping));
    if (found.length > 0) fitting = found;
    return found.length > 0;
  };
  if (mappings.length === 0 || !hasCsvHeader(head, /./, isHeader)) return null;

  const most = Math.max(...fitting.map(({ mapping }) => mapping.header.length));
  const best = fitting.filter(({ mapping }) => mapping.header.length === most);
  if (best.length > 1) {
    const names = best.map(({ mapping }) => quoted(mapping.name)).join(' and ');
    throw new InputError(
      `the mappings ${names} fit the file equally well. Choose one with the mapping option`,
    );
  }
  return best[0] ?? null;
}

export interface NearMapping {
  mapping: CsvMapping;
  lacking: string;
}

/** For a table that no mapping fits: the one that it comes closest to, as after a tool has renamed a column. */
export function nearestMapping(
  header: readonly string[],
  mappings: readonly CsvMapping[],
): NearMapping | undefined {
  const present = new Set(header.map(plainName));
  const near = mappings.flatMap((mapping) => {
    const wanted = mapping.header;
    const missing = wanted.filter((column) => !present.has(plainName(column)));
    const [lacking] = missing;
    return lacking && missing.length * 2 < wanted.length ? { mapping, lacking, count: missing.length } : [];
  });
  return maxBy(near, ({ count }) => -count);
}

/** The column of the table in which the mapping would find a row's flaw. */
export function namingColumnOf(mapping: CsvMapping, header: readonly string[]): string | undefined {
  if (couldBeInventory(mapping)) return undefined;
  const naming = NAMING_FIELDS.flatMap((field) => mapping.columns[field] ?? []).map(plainName);
  return header.find((name) => naming.includes(plainName(name)));
}

/** An inventory has names too, and any other columns. */
function couldBeInventory({ columns: { title = '', rule, cves } }: CsvMapping): boolean {
  return plainName(title) === 'name' && !rule && !cves;
}
