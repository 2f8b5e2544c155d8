import { SqlMigration } from './sql-migration';

export class PageIndexes extends SqlMigration {
  readonly name = 'PageIndexes0000000000018';
  protected readonly sql = `
    CREATE INDEX ON finding_row (due_at) WHERE overdue;
    CREATE INDEX ON finding_row (lower(assigned_to)) WHERE assigned_to IS NOT NULL;
    CREATE INDEX ON finding_change_row (finding_id) WHERE type IN ('accepted', 'dismissed', 'decision_ended');
  `;
}
