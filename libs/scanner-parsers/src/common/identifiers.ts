import { findCveIds, parseCveId } from '@trisage/cve-model';
import type { ScannerFinding } from '../types';
import { label } from './texts';

// Distributions' advisories (DSA, RHSA) cover several flaws each, so they are no aliases.
const ALIAS = /^(?:GHSA|GO|RUSTSEC|PYSEC|OSV|NSWG|MAL|HSEC|RSEC|PSF|GMS|SNYK|BDSA)-/;

/** An advisory's own id is among its aliases, so that it meets the reports that lead with another. */
export function advisoryIds(
  id: string,
  otherIds: readonly string[],
): Pick<ScannerFinding, 'rule' | 'cveIds' | 'aliases'> {
  const rule = parseCveId(id) ?? id;
  const ids = [rule, ...otherIds.flatMap((other) => label(other) ?? [])];
  return {
    rule,
    cveIds: cveIdsIn(ids),
    aliases: [...new Set(ids.filter((other) => ALIAS.test(other)))].sort(),
  };
}

/** From fields meant for ids, any of which may hold a list. */
export function cveIdsIn(fields: readonly string[]): string[] {
  return fields.length === 0 ? [] : findCveIds(fields.join(' ')).sort();
}

/** Takes `79`, `CWE-79` and `CWE:79`. */
export function cweIdsIn(fields: readonly string[]): string[] {
  const numbers = fields.flatMap((field) => /^(?:CWE[-: ]?)?([1-9]\d{0,5})$/i.exec(field)?.[1] ?? []);
  return [...new Set(numbers)].map((number) => `CWE-${number}`);
}

export function idCountOf({ cveIds, aliases, cweIds }: ScannerFinding): number {
  return cveIds.length + aliases.length + cweIds.length;
}
