import { tryLock, waitForLock } from 'fs-native-extensions';
import { open } from 'node:fs/promises';
import type { Lock } from '../backend';

/** A kernel lock: it ends with its process, so a crash leaves nothing stale to guess about. */
export async function tryFileLock(path: string): Promise<Lock | null> {
  const file = await open(path, 'a+', 0o600);
  let taken = false;
  try {
    taken = tryLock(file.fd);
    return taken ? { release: () => file.close() } : null;
  } finally {
    if (!taken) await file.close();
  }
}

/** The wait takes up one of Node's few file threads. */
export async function waitForFileLock(path: string): Promise<Lock> {
  const file = await open(path, 'a+', 0o600);
  try {
    if (!tryLock(file.fd)) await waitForLock(file.fd);
    return { release: () => file.close() };
  } catch (error) {
    await file.close();
    throw error;
  }
}
