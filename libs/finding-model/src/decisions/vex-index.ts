import { distinct, getOrCreate, groupBy } from '@trisage/collections';
import { checkLimit } from '@trisage/text-streams';
import type { Asset } from '../assets/asset';
import { assetNamesIn, namesOfAsset } from './vex-assets';
import type { VexProduct, VexStatement } from './vex-document';

const ANY_ASSET = null;

interface Claim {
  statement: VexStatement;
  product: VexProduct;
  /** Its place in the document. */
  order: number;
}

/** Finds the products that may be about a finding. An export has a statement for each host that has the flaw. */
export class VexIndex {
  private readonly claims = new Map<string, Map<string | null, Claim[]>>();
  private comparisons = 0;

  constructor(statements: readonly VexStatement[]) {
    let order = 0;
    for (const statement of statements) {
      for (const product of statement.products) {
        const claim = { statement, product, order: order++ };
        const assetNames = distinct<string | null>(assetNamesIn(product.id) ?? [ANY_ASSET]);
        for (const name of statement.names) {
          const byAsset = getOrCreate(this.claims, name, () => new Map<string | null, Claim[]>());
          for (const assetName of assetNames) getOrCreate(byAsset, assetName, () => []).push(claim);
        }
      }
    }
  }

  candidates(names: readonly string[], asset: Asset): [VexStatement, VexProduct[]][] {
    const assetNames = [ANY_ASSET, ...namesOfAsset(asset)];
    const claims = distinct(
      names.flatMap((name) => assetNames.flatMap((key) => this.claims.get(name)?.get(key) ?? [])),
    );
    for (const { product } of claims) this.comparisons += Math.max(1, product.subcomponents.length);
    checkLimit('vexComparisons', this.comparisons);
    claims.sort((a, b) => a.order - b.order);
    return [...groupBy(claims, ({ statement }) => statement)].map(([statement, own]) => [
      statement,
      own.map(({ product }) => product),
    ]);
  }
}
