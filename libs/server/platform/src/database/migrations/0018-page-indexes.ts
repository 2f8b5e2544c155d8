import { SqlMigration } from './sql-migration';

const TABLES = ['scan_import', 'asset', 'asset_event', 'observation', 'finding', 'finding_change'];
const PENDING = '(SELECT pending FROM ledger)::integer[]';

/** Where few changes wrote a table, the planner takes `born <> ALL(…)` to hide nearly every row, and avoids the indexes. */
function withRightEstimate(name: string): string {
  return `
    CREATE OR REPLACE VIEW ${name} AS SELECT * FROM ${name}_row
      WHERE nullif(born = ANY(${PENDING}), true) IS NOT NULL AND (ended IS NULL OR ended = ANY(${PENDING}));`;
}

export class PageIndexes extends SqlMigration {
  readonly name = 'PageIndexes0000000000018';
  protected readonly sql = `
    CREATE INDEX ON finding_row (due_at) WHERE overdue;
    CREATE INDEX ON finding_row (lower(assigned_to)) WHERE assigned_to IS NOT NULL;
    CREATE INDEX ON finding_change_row (finding_id) WHERE type IN ('accepted', 'dismissed', 'decision_ended');
    ${TABLES.map(withRightEstimate).join('')}
  `;
}
