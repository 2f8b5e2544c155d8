import { withFileName } from './feed-error';
import { headOf } from './files/feed-text';
import { isZip, zipMembers } from './files/zip';
import { exploitedListReaders, FEED_IDS, knowledgeReaders, readers, recordReaders } from './registry';
import type { FeedFile, FeedId } from './types';

const MEMBERS_TO_SAMPLE = 25;

/** Which feed a file holds, by its content. Null for anything else. */
export function identifyFeed(file: FeedFile): Promise<FeedId | null> {
  return withFileName(file.name, async () => ((await isZip(file)) ? identifyZip(file) : identifyText(file)));
}

async function identifyText(file: FeedFile): Promise<FeedId | null> {
  const head = await headOf(file);
  return FEED_IDS.find((id) => readers[id].detect(head)) ?? null;
}

async function identifyZip(zip: FeedFile): Promise<FeedId | null> {
  let sampled = 0;
  for await (const member of zipMembers(zip)) {
    // The cvelistV5 release. A look inside would mean unpacking some 600 MB.
    if (member.name.endsWith('/cves.zip')) return 'cve5';
    const id = await identifyText(member);
    if (id && (id in recordReaders || id in knowledgeReaders || id in exploitedListReaders || id === 'osv'))
      return id;
    if (++sampled === MEMBERS_TO_SAMPLE) break;
  }
  return null;
}
