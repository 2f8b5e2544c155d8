import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { FeedError, withFileName } from '../feed-error';
import type { FeedFile } from '../types';

export function fileAt(path: string): FeedFile & { path: string } {
  return { name: path, path, open: () => createReadStream(path) };
}

export function fileOfBytes(name: string, bytes: Uint8Array): FeedFile {
  return { name, open: () => Readable.from([bytes]) };
}

/** The file at `path`, or every file in the folder tree there, in order of name and without hidden entries. */
export async function listFeedFiles(path: string): Promise<FeedFile[]> {
  const stats = await withFileName(path, () => stat(path));
  if (stats.isFile()) return [fileAt(path)];
  if (!stats.isDirectory()) throw new FeedError(path, 'it is neither a file nor a folder');
  const files: FeedFile[] = [];
  await collect(path, files, new Set());
  return files;
}

async function collect(folder: string, files: FeedFile[], visited: Set<string>): Promise<void> {
  const realFolder = await withFileName(folder, () => realpath(folder));
  if (visited.has(realFolder)) return;
  visited.add(realFolder);

  const entries = await withFileName(folder, () => readdir(folder, { withFileTypes: true }));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.')) continue;
    const path = join(folder, entry.name);
    // A link that dangles or points at itself holds nothing to read.
    const target = entry.isSymbolicLink() ? await stat(path).catch(() => null) : entry;
    if (target?.isDirectory()) await collect(path, files, visited);
    else if (target?.isFile()) files.push(fileAt(path));
  }
}

/** The same for a file wherever it lies, gzipped or not. */
export function baseNameOf(name: string): string {
  return (name.split(/[/\\]/).at(-1) ?? name).replace(/\.gz$/i, '');
}
