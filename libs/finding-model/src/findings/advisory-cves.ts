import { distinct } from '@trisage/collections';
import type { PreparedReport } from '../reports/prepare-report';
import type { Flaw } from '../reports/sighting';
import { isAdvisory } from './finding-index';

type Named = Pick<Flaw, 'rule' | 'aliases' | 'cveIds'>;

/** Takes advisories' ids in upper case, and answers for those that it knows. */
export type AdvisoryLookup = (names: string[]) => Promise<ReadonlyMap<string, string[]>>;

/** Gives what a scanner named only by an advisory's id the CVEs that the advisory stands for. */
export async function withAdvisoryCves<T extends Named>(
  items: readonly T[],
  lookup: AdvisoryLookup,
): Promise<T[]> {
  const names = distinct(items.flatMap(unresolvedNames));
  if (names.length === 0) return [...items];
  const known = await lookup(names);
  return items.map((item) => {
    const cveIds = distinct(unresolvedNames(item).flatMap((name) => known.get(name) ?? [])).sort();
    return cveIds.length === 0 ? item : { ...item, cveIds };
  });
}

export async function resolvedFlaws(
  { flaws }: Pick<PreparedReport, 'flaws'>,
  lookup: AdvisoryLookup,
): Promise<PreparedReport['flaws']> {
  return new Map((await withAdvisoryCves([...flaws.values()], lookup)).map((flaw) => [flaw.digest, flaw]));
}

function unresolvedNames(item: Named): string[] {
  if (item.cveIds.length > 0) return [];
  return [...(isAdvisory(item) ? [item.rule] : []), ...item.aliases].map((name) => name.toUpperCase());
}
