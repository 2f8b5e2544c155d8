import { type ChainFacts, productKeysOf, type Requirement } from '@trisage/chain-facts';
import { cveIdOfKey } from '@trisage/cve-model';
import { type Columns, insertRows, type Sql } from '@trisage/server/platform';

export interface ChainRow {
  key: number;
  facts: ChainFacts;
  products: readonly string[];
}

const COLUMNS: Columns<ChainRow> = {
  cve_key: ['bigint', ({ key }) => key],
  requires: ['text', ({ facts }) => facts.requires],
  product_keys: ['text[]', ({ products }) => productKeysOf(products)],
};

export function saveChainRows(sql: Sql, rows: readonly ChainRow[]): Promise<void> {
  return insertRows(sql, 'cve_chain', COLUMNS, rows, 'cve_key');
}

/** The highest-scoring CVEs that share a product and need one of these. */
export async function readChainCandidates(
  sql: Sql,
  wanted: { products: readonly string[]; requires: readonly Requirement[]; kevOnly: boolean; limit: number },
): Promise<string[]> {
  const rows = await sql.query<{ key: number }>(
    `SELECT cve_key AS key FROM cve_chain JOIN cve_score USING (cve_key)
     WHERE product_keys && $1 AND requires = ANY($2) AND NOT rejected AND (is_kev OR NOT $3)
     ORDER BY score DESC, cve_key DESC LIMIT $4`,
    [productKeysOf(wanted.products), wanted.requires, wanted.kevOnly, wanted.limit],
  );
  return rows.map(({ key }) => cveIdOfKey(key));
}
