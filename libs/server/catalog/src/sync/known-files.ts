import type { FeedFile, FeedId } from '@trisage/feeds';
import { FeedError } from '@trisage/feeds';
import { messageOf, type Sql } from '@trisage/server/platform';
import { createHash } from 'node:crypto';
import { basename } from 'node:path';

export interface PrintedFile {
  file: FeedFile;
  fingerprint: string;
}

/** The name counts, because it can be what dates a snapshot. */
export async function fingerprinted(file: FeedFile): Promise<PrintedFile> {
  const hash = createHash('sha256').update(basename(file.name));
  try {
    for await (const chunk of file.open()) hash.update(chunk);
  } catch (error) {
    throw error instanceof FeedError
      ? error
      : new FeedError(file.name, `it cannot be read: ${messageOf(error)}`);
  }
  return { file, fingerprint: hash.digest('base64') };
}

/** The files that have nothing more to give, with their feeds. */
export async function readKnownFiles(sql: Sql): Promise<Map<string, FeedId>> {
  const rows = await sql.query<{ fingerprint: string; feed: FeedId }>(
    'SELECT fingerprint, feed FROM feed_file',
  );
  return new Map(rows.map(({ fingerprint, feed }) => [fingerprint, feed]));
}

export async function isKnownFile(sql: Sql, fingerprint: string): Promise<boolean> {
  return (await sql.query('SELECT FROM feed_file WHERE fingerprint = $1', [fingerprint])).length > 0;
}

export async function rememberFiles(sql: Sql, feed: FeedId, files: readonly PrintedFile[]): Promise<void> {
  if (files.length === 0) return;
  await sql.query('INSERT INTO feed_file SELECT unnest($1::text[]), $2 ON CONFLICT DO NOTHING', [
    files.map(({ fingerprint }) => fingerprint),
    feed,
  ]);
}

/** Once a snapshot is replaced, the file that it came from could replace its successor in turn. */
export async function forgetFiles(sql: Sql, feed: FeedId): Promise<void> {
  await sql.query('DELETE FROM feed_file WHERE feed = $1', [feed]);
}
