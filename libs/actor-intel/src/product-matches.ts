import { groupBy } from '@trisage/collections';
import { bestFirst } from './documented';
import { nameKey } from './names';
import { sortedTexts } from './ordering';
import type { ActorMatch } from './types';

/** In hundredths. */
const CONFIDENCE = { first: 30, further: 5, highest: 45 };
const CVES_TO_NAME = 3;
const PLACEHOLDERS = new Set(['', 'na', 'nana', 'unknown', 'unspecified', 'multiple', 'multipleproducts']);

/** Actors that are documented for other CVEs of the same product, best first. */
export function productMatches(
  cveId: string,
  productsByCve: ReadonlyMap<string, readonly string[]>,
  documented: ReadonlyMap<string, ActorMatch[]>,
): ActorMatch[] {
  const products = new Map(productsByCve.get(cveId)?.map((product) => [nameKey(product), product]));
  for (const placeholder of PLACEHOLDERS) products.delete(placeholder);
  if (products.size === 0) return [];

  const uses = [...documented].flatMap(([otherId, matches]) => {
    const product = productsByCve.get(otherId)?.find((name) => products.has(nameKey(name)));
    return product && otherId !== cveId ? matches.map((match) => ({ otherId, product, match })) : [];
  });
  return [...groupBy(uses, ({ match }) => match.actorId)]
    .map(([actorId, ofActor]): ActorMatch => {
      const actorName = ofActor[0]?.match.actorName ?? actorId;
      const newest = ofActor.slice(-CVES_TO_NAME).reverse();
      const named = newest.map(({ otherId, product }) => `${otherId} (${product})`).join(', ');
      const more = ofActor.length > newest.length ? ` and ${ofActor.length - newest.length} more` : '';
      return {
        actorId,
        actorName,
        matchType: 'product',
        confidence:
          Math.min(CONFIDENCE.highest, CONFIDENCE.first + CONFIDENCE.further * (ofActor.length - 1)) / 100,
        sources: sortedTexts(ofActor.flatMap(({ match }) => match.sources)),
        evidence: `Inferred from the product: ${actorName} is documented to have used ${named}${more}. No loaded source says that it used ${cveId}.`,
        url: null,
        ransomware: false,
      };
    })
    .sort(bestFirst);
}
