import { SqlMigration } from './sql-migration';

export class Guides extends SqlMigration {
  readonly name = 'Guides0000000000013';
  protected readonly sql = `
    -- Remediation guides that a model wrote to their end.
    CREATE TABLE remediation_guide (
      cve_id text NOT NULL,
      mode text NOT NULL,
      model text NOT NULL,
      -- A checksum of the facts that it was written from.
      facts_digest text NOT NULL,
      generated_at timestamptz NOT NULL,
      body text NOT NULL,
      PRIMARY KEY (cve_id, mode, model)
    );
  `;
}
