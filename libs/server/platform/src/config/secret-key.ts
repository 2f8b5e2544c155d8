import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from '../database/database';
import type { Settings } from './settings';

/** The operator's key, else the data directory's own, which is made on first use. */
export async function loadSecretKey(settings: Settings, database: Database): Promise<string> {
  if (settings.secretKey) return settings.secretKey;
  const path = join(settings.dataDir, 'secret.key');
  if (!existsSync(path)) {
    await database.withLock('secret-key', async () => {
      if (existsSync(path)) return;
      await writeFile(`${path}.new`, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
      await rename(`${path}.new`, path);
    });
  }
  return (await readFile(path, 'utf8')).trim();
}
