import fs from 'node:fs';

/** Puts a file's content, or a directory's entries, on disk. */
export function flushPath(path: string): void {
  const descriptor = fs.openSync(path, fs.statSync(path).isDirectory() ? 'r' : 'r+');
  try {
    flushDescriptor(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Windows flushes only what is open for writing. A directory cannot be, and NTFS journals its entries itself.
 * A file that is open only for reading is opened again by its `path`.
 */
export function flushDescriptor(descriptor: number, path?: () => string): void {
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
    if (fs.fstatSync(descriptor).isDirectory()) return;
    if (!path) throw error;
    flushPath(path());
  }
}
