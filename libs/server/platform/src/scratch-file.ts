import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A file with no name goes with its process, however that ends. */
export async function openScratchFile(directory = tmpdir()): Promise<FileHandle> {
  const path = join(directory, `trisage-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}
