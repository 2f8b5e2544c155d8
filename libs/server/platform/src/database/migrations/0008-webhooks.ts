import { SqlMigration } from './sql-migration';

export class Webhooks extends SqlMigration {
  readonly name = 'Webhooks0000000000008';
  protected readonly sql = `SELECT 1`;
}
