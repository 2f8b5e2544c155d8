import type { MigrationInterface, QueryRunner } from 'typeorm';

export abstract class SqlMigration implements MigrationInterface {
  /** TypeORM orders migrations by the thirteen digits that end their names. */
  abstract readonly name: string;
  protected abstract readonly sql: string;

  get statements(): string {
    return this.sql;
  }

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward; restore a backup to go back.'));
  }
}
