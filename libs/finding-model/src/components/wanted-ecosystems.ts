import { ecosystemOfName, packageQueryOf } from '@trisage/advisory-matching';
import { distinct } from '@trisage/collections';
import type { Flaw } from '../reports/sighting';
import type { NewList } from './report-matcher';

/** The ecosystems whose advisories a report needs: to match its lists, or to find the CVEs of the flaws that it only names. */
export function wantedEcosystems(flaws: Iterable<Flaw>): (lists: readonly NewList[]) => string[] {
  const names = [...flaws].flatMap(({ cveIds, aliases }) => (cveIds.length === 0 ? aliases : []));
  const byName = distinct(names.flatMap((name) => ecosystemOfName(name) ?? []));
  // GitHub's ids do not tell their ecosystem.
  const needsLanguages = names.some((name) => name.startsWith('GHSA-'));
  const ofList = ({ matches, components }: NewList): string[] =>
    matches
      ? matches.flatMap(({ query }) => query?.ecosystem ?? [])
      : (needsLanguages ? components.map(packageQueryOf) : []).flatMap((query) =>
          typeof query === 'string' || query.release !== null ? [] : query.ecosystem,
        );
  return (lists) => distinct([...byName, ...lists.flatMap(ofList)]);
}
