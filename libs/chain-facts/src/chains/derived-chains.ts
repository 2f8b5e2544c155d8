import { groupByEach } from '@trisage/collections';
import { byScore } from '../steps/follow-ons';
import { productKeysOf, sharedProductOf } from '../steps/product-keys';
import { explain, transitionOf } from '../steps/step-rules';
import type { Chain, ChainLink } from '../types';

const MAX_CHAINS = 100;
const MAX_PER_PRODUCT = 5;

/** Entry plus escalation on a shared product. Products take turns, and no CVE is used twice. */
export function derivedChains(links: readonly ChainLink[]): Chain[] {
  const families = groupByEach(links.toSorted(byScore), ({ products }) => productKeysOf(products));
  const used = new Set<string>();
  const chains: Chain[] = [];
  for (let turn = 0; turn < MAX_PER_PRODUCT; turn++) {
    for (const [key, family] of families) {
      const chain = bestChain(
        family.filter(({ cveId }) => !used.has(cveId)),
        key,
      );
      if (!chain) continue;
      for (const step of chain.steps) used.add(step);
      if (chains.push(chain) === MAX_CHAINS) return chains;
    }
  }
  return chains;
}

function bestChain(family: readonly ChainLink[], key: string): Chain | null {
  const escalations = family.filter(({ facts }) => facts.role === 'escalation');
  for (const entry of family) {
    if (entry.facts.role !== 'entry') continue;
    for (const next of escalations) {
      const step = transitionOf(entry.facts, next.facts);
      const name = step && sharedProductOf([entry.products, next.products], key);
      if (!step || !name) continue;
      const text = `${explain(entry.cveId, next.cveId, step)} Both affect ${name}, perhaps in different versions. This is derived by rule, not observed.`;
      return {
        id: `derived-${entry.cveId}-${next.cveId}`,
        kind: 'derived',
        platform: name,
        steps: [entry.cveId, next.cveId],
        evidence: [{ source: 'derived', text, url: null }],
      };
    }
  }
  return null;
}
