import { hash } from 'node:crypto';
import { ActorIntel } from '@trisage/actor-intel';
import { FeedError, type KnowledgeFeed, type KnowledgePart, knowledgeReaders } from '@trisage/feeds';
import { currentSnapshot, readState } from '../store/catalog-state';
import { digestOfPart, readHeldParts, readKnowledge, savePart } from '../store/knowledge-table';
import { activateSnapshot, factContent } from '../store/snapshot-writer';
import { forgetFiles, type PrintedFile, rememberFiles } from './known-files';
import { isSuspiciouslySmaller, shrinkComplaint } from './snapshot-rules';
import { ACTOR_IDS, ACTORS_BUILT_FROM, readMark, setMark } from './sync-marks';
import { FEED_NAMES } from './sync-report';
import type { SyncRun } from './sync-run';

/** Each file is read whole, and replaces the parts that it has newer versions of. Says whether every file was good. */
export async function loadKnowledgeFiles(
  run: SyncRun,
  feed: KnowledgeFeed,
  files: readonly PrintedFile[],
): Promise<boolean> {
  const good: PrintedFile[] = [];
  for (const printed of files) {
    run.progress(`${FEED_NAMES[feed]}: reading ${printed.file.name}`);
    await run.attempt(feed, async () => {
      await storeParts(
        run,
        feed,
        printed.file.name,
        await knowledgeReaders[feed](printed.file, run.onSkipFor(feed)),
      );
      good.push(printed);
    });
  }
  run.outcome(feed).succeeded ||= good.length > 0;
  await rememberFiles(run.database, feed, good);
  return good.length === files.length;
}

export async function storeParts(
  run: SyncRun,
  feed: KnowledgeFeed,
  filename: string,
  parts: KnowledgePart[],
): Promise<void> {
  const held = new Map(
    (await readHeldParts(run.database)).filter((part) => part.feed === feed).map((part) => [part.key, part]),
  );
  const fresh = parts.filter((part) => {
    const before = held.get(part.key);
    if (!before) return true;
    const isOlder = part.version !== null && before.version !== null && part.version < before.version;
    if (isOlder || (digestOfPart(part) === before.digest && part.version === before.version)) return false;
    // What an operator takes out of their own file is meant to go.
    const isGuarded = feed !== 'actor-links' && feed !== 'iocs' && !run.options.allowShrink;
    if (isGuarded && isSuspiciouslySmaller(part.entries, before.entries)) {
      throw new FeedError(filename, shrinkComplaint(part.entries, before.entries, 'entries'));
    }
    return true;
  });
  await run.database.transaction(async (transaction) => {
    if (fresh.some(({ key, version }) => version === null && held.has(key)))
      await forgetFiles(transaction, feed);
    for (const part of fresh) await savePart(transaction, feed, part);
  });
  run.outcome(feed).recordsRead += parts.reduce((sum, { entries }) => sum + entries, 0);
}

/** Works out who uses which CVE, if the sources have changed since that was last done. */
export async function linkActors(run: SyncRun): Promise<void> {
  const { database, day } = run;
  const parts = await readHeldParts(database);
  const basis = hash('sha256', parts.map(({ digest }) => digest).join());
  if (parts.length === 0 || basis === (await readMark(database, ACTORS_BUILT_FROM))) return;

  run.progress('Linking actors to CVEs');
  const earlierIds = JSON.parse((await readMark(database, ACTOR_IDS)) ?? '{}') as Record<string, string>;
  const intel = new ActorIntel(await readKnowledge(database), earlierIds);
  await setMark(database, ACTOR_IDS, JSON.stringify(intel.ids));
  const content = factContent(intel.documented);
  if (content.digest !== currentSnapshot(await readState(database), 'actors')?.digest) {
    await activateSnapshot(database, {
      ...content,
      feed: 'actors',
      day,
      releasedAt: null,
      modelVersion: null,
    });
  }
  await setMark(database, ACTORS_BUILT_FROM, basis);
}
