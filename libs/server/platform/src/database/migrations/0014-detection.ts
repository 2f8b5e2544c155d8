import { SqlMigration } from './sql-migration';

export class Detection extends SqlMigration {
  readonly name = 'Detection0000000000014';
  protected readonly sql = `
    -- What re-scoring reads. Findings with no version are worked out again at the next start.
    ALTER TABLE finding_row ADD detection text, ADD override_band text, ADD tris_version text;
    CREATE OR REPLACE VIEW finding AS SELECT * FROM finding_row
      WHERE born <= (SELECT generation FROM ledger) AND (ended IS NULL OR ended > (SELECT generation FROM ledger));
  `;
}
