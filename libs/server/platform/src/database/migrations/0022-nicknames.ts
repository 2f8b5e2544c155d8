import { SqlMigration } from './sql-migration';

export class Nicknames extends SqlMigration {
  readonly name = 'Nicknames0000000000022';
  // The next sync then reads these files again, for their nicknames, even if they have not changed.
  protected readonly sql = `DELETE FROM feed_file WHERE feed = 'ransomware';`;
}
