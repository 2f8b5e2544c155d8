import { SqlMigration } from './sql-migration';

const PENDING = '(SELECT pending FROM ledger)::integer[]';

export class FindingEstimate extends SqlMigration {
  readonly name = 'FindingEstimate0000000000030';
  // Whatever replaces this view must keep the `nullif`. See `withRightEstimate` in migration 0018.
  protected readonly sql = `
    CREATE OR REPLACE VIEW finding AS SELECT * FROM finding_row
      WHERE nullif(born = ANY(${PENDING}), true) IS NOT NULL AND (ended IS NULL OR ended = ANY(${PENDING}));
  `;
}
