import { filesOfFeed, type KnowledgeFeed } from '@trisage/feeds';
import type { Publishers } from './publishers';
import { pullUrl } from './pull-download';
import type { SyncRun } from './sync-run';

/** A host that is down would otherwise be tried, with every retry, for each of its files. */
export const FAILURES_TO_GIVE_UP = 3;

/** The feeds about actors, with the setting that says where each is. */
export const KNOWLEDGE_URLS = [
  ['attack', 'attack'],
  ['misp-actors', 'mispActors'],
  ['techniques', 'techniques'],
  ['ransomware', 'ransomware'],
  ['iocs', 'iocs'],
  ['cwe', 'cwe'],
] as const;

export async function pullKnowledge(
  run: SyncRun,
  publishers: Publishers,
  feed: KnowledgeFeed,
  url: string,
): Promise<void> {
  const urls = await run.attempt(feed, () => filesOfFeed(feed, url, publishers.network(run.options.signal)));
  for (const fileUrl of urls ?? []) {
    await run.attempt(feed, () => pullUrl(run, publishers, feed, fileUrl));
    if (run.outcome(feed).errors.length >= FAILURES_TO_GIVE_UP) return;
  }
}
