import { type DataSource, MigrationExecutor } from 'typeorm';
import { MIGRATIONS } from './migrations';

export interface Migration {
  name: string;
  sql: string;
}

/** Oldest first. */
export function knownMigrations(): Migration[] {
  return MIGRATIONS.map((Step) => new Step()).map(({ name, statements }) => ({ name, sql: statements }));
}

/** Applies what is pending, whole or not at all. */
export async function migrate(source: DataSource): Promise<void> {
  const known = new Set(source.migrations.map((migration) => migration.name));
  const applied = await new MigrationExecutor(source).getExecutedMigrations();
  const unknown = applied.find(({ name }) => !known.has(name));
  if (unknown) {
    throw new Error(`it was made by a newer release of Trisage (it has ${unknown.name}). Upgrade this one.`);
  }
  if (applied.length < known.size) await source.runMigrations({ transaction: 'all' });
}
