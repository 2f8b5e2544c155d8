import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { tryFileLock } from './file-lock';

/** Names both the folder that a backup reads from and the lock that it holds meanwhile. */
export const COPY = 'copy';

export function discardCopy(directory: string): Promise<void> {
  // On Windows a virus scanner may still have a file open.
  return rm(join(directory, COPY), { recursive: true, force: true, maxRetries: 5 });
}

/** A copy whose lock is free has lost its process. */
export async function discardAbandonedCopy(directory: string): Promise<void> {
  const lock = existsSync(join(directory, COPY)) && (await tryFileLock(join(directory, `${COPY}.lock`)));
  if (lock) await discardCopy(directory).finally(() => lock.release());
}
