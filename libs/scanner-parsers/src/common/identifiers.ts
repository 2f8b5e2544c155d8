import { findCveIds } from '@trisage/cve-model';

/** From fields meant for ids, any of which may hold a list. */
export function cveIdsIn(fields: readonly string[]): string[] {
  return fields.length === 0 ? [] : findCveIds(fields.join(' ')).sort();
}

/** Takes `79`, `CWE-79` and `CWE:79`. */
export function cweIdsIn(fields: readonly string[]): string[] {
  const numbers = fields.flatMap((field) => /^(?:CWE[-: ]?)?([1-9]\d{0,5})$/i.exec(field)?.[1] ?? []);
  return [...new Set(numbers)].map((number) => `CWE-${number}`);
}
