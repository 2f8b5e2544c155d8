import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { ArchiveError, isArchive, nameOfFormat } from './archive';

const DRAFT_SUFFIX = '.trisage-partial';
/** A draft grows all the time, so one that has not changed for this long has lost its process. */
const ABANDONED_MS = 3_600_000;

/** Refuses, before the long work, a path that cannot be written or holds something else. Says whether it holds an earlier one. */
export async function checkDestination(path: string, format: string): Promise<boolean> {
  const [held, folder] = await Promise.all([path, dirname(path)].map((one) => stat(one).catch(() => null)));
  if (held?.isDirectory() || /[\\/]$/.test(path)) throw new ArchiveError('it is a folder; name a file in it');
  if (!folder?.isDirectory()) throw new ArchiveError(`there is no folder ${dirname(path)}`);
  if (!held || (held.isFile() && held.size === 0)) return false;
  if (held.isFile() && (await isArchive(() => createReadStream(path), format))) return true;
  throw new ArchiveError(`it exists and is not a ${nameOfFormat(format)}, so it is not replaced`);
}

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeArchive(
  path: string,
  lines: AsyncIterable<string>,
  signal?: AbortSignal,
): Promise<void> {
  // A folder that others write to may hold drafts that this user cannot remove.
  await removeAbandonedDrafts(dirname(path)).catch(() => undefined);
  const draft = `${path}.${randomUUID().slice(0, 8)}${DRAFT_SUFFIX}`;
  async function* text(): AsyncGenerator<string> {
    for await (const line of lines) {
      signal?.throwIfAborted();
      yield `${line}\n`;
    }
  }
  try {
    await pipeline(text, createGzip({ level: 3 }), createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function removeAbandonedDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    if (name.endsWith(DRAFT_SUFFIX) && Date.now() - (await stat(path)).mtimeMs > ABANDONED_MS) await rm(path);
  }
}
