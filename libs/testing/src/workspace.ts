import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const WORKSPACE_ROOT = resolve(__dirname, '../../..');

export function examplePath(...parts: string[]): string {
  return join(WORKSPACE_ROOT, 'examples', ...parts);
}

/** Changes with the migrations, and with the version of the embedded database. */
export function schemaDigest(): string {
  const migrations = join(WORKSPACE_ROOT, 'libs/server/platform/src/database/migrations');
  const files = [
    ...readdirSync(migrations).map((name) => join(migrations, name)),
    join(WORKSPACE_ROOT, 'node_modules/@electric-sql/pglite/package.json'),
  ];
  return files
    .reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256'))
    .digest('hex')
    .slice(0, 16);
}
