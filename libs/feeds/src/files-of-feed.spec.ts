import { type Publishers, startPublishers } from '@trisage/testing';
import { filesOfFeed } from './files-of-feed';
import { feedError, fileOf } from './fixtures/reading';
import { identifyFeed } from './identify-feed';
import { MAX_EVENTS } from './iocs/feed-manifest';
import { fetchBytes } from './network/fetch-bytes';

const options = { now: () => new Date(0), sleep: async () => undefined, attempts: 1 };

describe('filesOfFeed', () => {
  let publishers: Publishers;
  beforeEach(async () => void (publishers = await startPublishers()));
  afterEach(() => publishers.close());

  it.each([
    ['attack', 'attack', 1],
    ['misp-actors', 'mispActors', 1],
    ['techniques', 'techniques', 2],
    ['ransomware', 'ransomware', 8],
    ['iocs', 'iocs', 1],
    ['cwe', 'cwe', 1],
  ] as const)('finds the files of %s', async (feed, name, count) => {
    const urls = await filesOfFeed(feed, publishers.knowledgeUrls[name], options);
    expect(urls).toHaveLength(count);
    for (const url of urls) {
      expect(await identifyFeed(fileOf(await fetchBytes(new URL(url), options)))).toBe(feed);
      expect(await filesOfFeed(feed, url, options)).toEqual([url]);
    }
  });

  it("takes a MISP feed's newest events, and keeps the mirror's query", async () => {
    const uuid = (n: number) => `00000000-0000-4000-8000-${String(n).padStart(12, '0')}`;
    publishers.data.iocs = Array.from({ length: MAX_EVENTS + 5 }, (_, n) => ({
      uuid: uuid(n),
      timestamp: n,
    }));
    publishers.data.iocs.push({ uuid: '../elsewhere', timestamp: 1e9 });
    const folder = publishers.knowledgeUrls.iocs;
    const urls = await filesOfFeed('iocs', `${folder}/manifest.json?token=t`, options);
    expect([urls.length, urls[0]]).toEqual([MAX_EVENTS, `${folder}/${uuid(MAX_EVENTS + 4)}.json?token=t`]);
  });

  it('refuses a page in the place of a manifest', async () => {
    publishers.failNext('manifest', 'html');
    await expect(filesOfFeed('iocs', publishers.knowledgeUrls.iocs, options)).rejects.toEqual(
      feedError(/manifest\.json: .*HTML/),
    );
  });
});
