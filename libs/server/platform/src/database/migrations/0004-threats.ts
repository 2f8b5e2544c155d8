import { SqlMigration } from './sql-migration';

export class Threats extends SqlMigration {
  readonly name = 'Threats0000000000004';
  protected readonly sql = `
    ALTER TABLE cve_score ADD wormable boolean, ADD chain_role text;

    -- For finding the CVEs that could follow another.
    CREATE TABLE cve_chain (
      cve_key bigint PRIMARY KEY,
      requires text,
      product_keys text[] NOT NULL
    );
    -- Marks every stored CVE as due to be worked out afresh, which fills the above.
    UPDATE cve_score SET text_digest = 0;
    UPDATE catalog SET scored_for = NULL;

    -- The small feeds about actors and weaknesses, a document for each file or event.
    CREATE TABLE feed_part (
      feed text NOT NULL,
      key text NOT NULL,
      version text,
      day date,
      entries integer NOT NULL,
      digest text NOT NULL,
      body text NOT NULL,
      PRIMARY KEY (feed, key)
    );

    -- Each id or alias of an advisory, in upper case, with the CVEs that it stands for.
    CREATE TABLE advisory_name (
      name text NOT NULL,
      advisory text NOT NULL,
      modified_at text COLLATE "C" NOT NULL,
      cve_ids text[] NOT NULL,
      PRIMARY KEY (name, advisory)
    );

    CREATE TABLE validated_chain (
      id text PRIMARY KEY,
      body text NOT NULL
    );
  `;
}
