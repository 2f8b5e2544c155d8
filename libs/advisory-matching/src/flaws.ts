import { distinct, getOrCreate } from '@trisage/collections';
import { parseCveId } from '@trisage/cve-model';
import type { Advisory } from './advisory';
import type { RangeMatch } from './range-matches';

export type MatchedAdvisory = RangeMatch & { advisory: Advisory };

/** One flaw of a package. */
export interface Flaw {
  names: string[];
  /** The advisories that describe just this flaw. */
  own: MatchedAdvisory[];
  /** A distribution's advisories that fix it, often among others. */
  covering: MatchedAdvisory[];
}

/** Joins advisories that share a name, directly or through others, and splits those that cover several CVEs. */
export function flawsOf(matched: readonly MatchedAdvisory[]): Flaw[] {
  const byName = new Map<string, Flaw>();
  const hasCve = ({ id, aliases }: Advisory): boolean => [id, ...aliases].some(parseCveId);
  const isCovering = ({ advisory }: MatchedAdvisory): boolean =>
    advisory.covers.length > 0 && !hasCve(advisory);
  for (const one of matched.filter((match) => !isCovering(match))) {
    const names = [one.advisory.id, ...one.advisory.aliases];
    const joined = distinct(names.flatMap((name) => byName.get(name) ?? []));
    const flaw = {
      names: distinct([...joined.flatMap((other) => other.names), ...names]),
      own: [...joined.flatMap(({ own }) => own), one],
      covering: [],
    };
    for (const name of flaw.names) byName.set(name, flaw);
  }
  for (const one of matched.filter(isCovering))
    for (const name of one.advisory.covers)
      getOrCreate(byName, name, () => ({ names: [name], own: [], covering: [] })).covering.push(one);
  return distinct(byName.values());
}
