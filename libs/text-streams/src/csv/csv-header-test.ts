import { findCsvHeader } from './csv-dialect';
import { plainName } from './csv-row';

export type HeaderTest = (cells: readonly string[]) => boolean;

const XML_OR_JSON = /^\s*(?:<|\{|\[\s*[{["])/;

/** Accepts a header that has all the columns of any one layout. A column may be a list of its possible names. */
export function headerTest(...layouts: (readonly (string | readonly string[])[])[]): HeaderTest {
  const wanted = layouts.map((layout) => layout.map((names) => [names].flat().map(plainName)));
  return (cells) => {
    const present = new Set(cells.map(plainName));
    return wanted.some((layout) => layout.every((names) => names.some((name) => present.has(name))));
  };
}

/** `marker` is a word that every such header has. It spares other files the search, which is slow. */
export function hasCsvHeader(head: string, marker: RegExp, isHeader: HeaderTest): boolean {
  return !XML_OR_JSON.test(head) && marker.test(head) && findCsvHeader(head, isHeader) !== null;
}
