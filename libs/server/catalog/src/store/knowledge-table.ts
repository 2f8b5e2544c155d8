import type { KnowledgeFeed, KnowledgePart } from '@trisage/feeds';
import type { Sql } from '@trisage/server/platform';
import { hash } from 'node:crypto';

export interface HeldPart extends Omit<KnowledgePart, 'knowledge'> {
  feed: KnowledgeFeed;
  digest: string;
}

export function digestOfPart({ knowledge }: KnowledgePart): string {
  return hash('sha256', JSON.stringify(knowledge));
}

export function readHeldParts(sql: Sql): Promise<HeldPart[]> {
  return sql.query('SELECT feed, key, version, day, entries, digest FROM feed_part ORDER BY feed, key');
}

export async function readKnowledge(sql: Sql, feed?: KnowledgeFeed): Promise<KnowledgePart['knowledge'][]> {
  const rows = await sql.query<{ body: string }>(
    'SELECT body FROM feed_part WHERE feed = coalesce($1, feed) ORDER BY feed, key',
    [feed ?? null],
  );
  return rows.map(({ body }) => JSON.parse(body) as KnowledgePart['knowledge']);
}

export async function savePart(sql: Sql, feed: KnowledgeFeed, part: KnowledgePart): Promise<void> {
  await sql.query(
    `INSERT INTO feed_part (feed, key, version, day, entries, digest, body) VALUES ($1, $2, $3, $4, $5, $6, $7)
     ON CONFLICT (feed, key) DO UPDATE SET version = $3, day = $4, entries = $5, digest = $6, body = $7`,
    [
      feed,
      part.key,
      part.version,
      part.day,
      part.entries,
      digestOfPart(part),
      JSON.stringify(part.knowledge),
    ],
  );
}
