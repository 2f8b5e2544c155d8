import { compareText } from '@trisage/collections';
import { compareCveIds, type KevEntry } from '@trisage/cve-model';
import { sharedProductOf } from '../steps/product-keys';
import type { Chain, ChainLink, Passage } from '../types';
import { claimsIn } from './chain-sentences';

const KEV_SEARCH = 'https://www.cisa.gov/known-exploited-vulnerabilities-catalog?search_api_fulltext=';

export function passagesOfKev({ id, description, notes }: KevEntry): Passage[] {
  return [description, notes].flatMap((text) =>
    text ? [{ source: 'kev', text, url: KEV_SEARCH + id, about: id }] : [],
  );
}

/** One chain for each set of CVEs that a passage says were used together, with all the sentences that say so. */
export function reportedChains(passages: readonly Passage[], links: readonly ChainLink[]): Chain[] {
  const known = new Map(links.map((link) => [link.cveId, link]));
  const chains = new Map<string, Chain>();
  for (const { source, text, url, about } of passages) {
    for (const { sentence, steps, ordered } of claimsIn(text, about)) {
      const sorted = [...steps].sort(compareCveIds);
      const id = `reported-${sorted.join('-')}`;
      const chain: Chain = chains.get(id) ?? {
        id,
        kind: 'reported',
        platform: null,
        steps: sorted.sort((a, b) => placeOf(known.get(a)) - placeOf(known.get(b))),
        evidence: [],
      };
      chains.set(id, chain);
      if (ordered) chain.steps = steps;
      if (!chain.evidence.some((had) => had.source === source && had.text === sentence && had.url === url)) {
        chain.evidence.push({ source, text: sentence, url });
      }
    }
  }
  return [...chains.values()]
    .map((chain) => ({ ...chain, platform: platformOf(chain.steps.flatMap((id) => known.get(id) ?? [])) }))
    .sort((a, b) => compareText(a.id, b.id));
}

/** Entries first and escalations last. Among equals, a step that gains access precedes one that runs code. */
function placeOf(link: ChainLink | undefined): number {
  if (!link) return 4;
  const { role, requires, grants } = link.facts;
  const needsFoothold = requires === 'low_priv' || requires === 'high_priv';
  const stage = role === 'entry' ? 0 : needsFoothold ? 6 : 2;
  const gainsAccess = grants.includes('auth_bypass') || grants.includes('internal_access');
  return stage + (grants.includes('code_exec') && !gainsAccess ? 1 : 0);
}

/** The product that all steps share, or else that of each. */
function platformOf(steps: readonly ChainLink[]): string | null {
  return (
    sharedProductOf(steps.map(({ products }) => products)) ??
    ([...new Set(steps.flatMap(({ products }) => products.slice(0, 1)))].join(', ') || null)
  );
}
