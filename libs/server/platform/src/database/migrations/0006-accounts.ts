import { SqlMigration } from './sql-migration';

export class Accounts extends SqlMigration {
  readonly name = 'Accounts0000000000006';
  protected readonly sql = `SELECT 1`;
}
