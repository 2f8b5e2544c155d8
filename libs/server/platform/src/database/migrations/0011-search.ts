import { SqlMigration } from './sql-migration';

export class Search extends SqlMigration {
  readonly name = 'Search0000000000011';
  protected readonly sql = `
    -- What a search needs of each CVE's text. Servers copy it into memory, following the positions.
    CREATE TABLE cve_search (
      cve_key bigint PRIMARY KEY,
      position bigint NOT NULL,
      published_at timestamptz,
      severity text,
      -- The hashes of its words, in rising order.
      terms bytea NOT NULL
    );
    CREATE INDEX cve_search_by_position ON cve_search (position);
    -- The next scoring pass fills the above from the stored records.
    UPDATE catalog SET scored_for = NULL;

    -- A CVE's detail looks for others that share a product.
    CREATE INDEX cve_chain_by_product ON cve_chain USING gin (product_keys);

    -- CVEs entered by hand. A removed one keeps its row, with no body, so that the versions' sum only grows.
    CREATE TABLE cve_overlay (
      cve_key bigint PRIMARY KEY,
      version integer NOT NULL DEFAULT 1,
      body text
    );
  `;
}
