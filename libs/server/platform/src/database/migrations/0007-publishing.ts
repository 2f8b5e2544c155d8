import { SqlMigration } from './sql-migration';

export class Publishing extends SqlMigration {
  readonly name = 'Publishing0000000000007';
  protected readonly sql = `SELECT 1`;
}
