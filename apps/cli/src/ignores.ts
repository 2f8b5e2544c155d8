import { createReadStream, existsSync } from 'node:fs';
import { type IgnoreEntry, readIgnoreFile } from '@trisage/local/ranking';
import { describeFileError } from './file-errors';

export const IGNORE_FILE = '.trisageignore.yaml';

/** Without a path, the working directory's file is read if there is one. */
export async function readIgnores(path?: string | false): Promise<IgnoreEntry[] | undefined> {
  const file = path ?? (existsSync(IGNORE_FILE) && IGNORE_FILE);
  if (file === false) return undefined;
  return readIgnoreFile(createReadStream(file)).catch((error: unknown) => {
    throw new Error(`${file}: ${describeFileError(error)}`);
  });
}
