import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { fakeClock, nvdCve, nvdPage, type Publishers, startPublishers } from '@trisage/testing';
import { feedError, idsOf, readAll, useScratchFolder } from '../fixtures/reading';
import { downloadNvdFeed, nvdYears } from './download-feed';
import { readNvd } from './read-nvd';

const clock = fakeClock('2026-01-15');
const folder = useScratchFolder();
const cve = nvdCve({ id: 'CVE-2025-1000', lastModified: '2026-01-15T02:00:00' });
const outdated = { status: 200, body: gzipSync(JSON.stringify(nvdPage([]))) };
let publishers: Publishers;

beforeEach(async () => {
  publishers = await startPublishers({ nvd: [cve, nvdCve({ id: 'CVE-2024-1000' })], now: clock.now });
});
afterEach(() => publishers.close());

const fetchFeed = (name = '2025') => downloadNvdFeed(publishers.urls.nvdFeeds, name, folder(), clock);

describe('downloadNvdFeed', () => {
  it("gives a year's records and the feed's time in UTC", async () => {
    const file = await fetchFeed();
    expect(file).toMatchObject({ name: 'nvdcve-2.0-2025.json.gz', modifiedAt: '2026-01-15T02:00:00.000Z' });
    expect(idsOf(await readAll(readNvd, file))).toEqual([cve.id]);
  });

  it('needs no second download when the feed is newer than the .meta it read', async () => {
    publishers.failNext('.meta', {
      status: 200,
      body: `lastModifiedDate:2026-01-01\nsha256:${'0'.repeat(64)}`,
    });
    expect((await fetchFeed()).modifiedAt).toBe('2026-01-15T02:00:00.000Z');
    expect(publishers.requests.filter(({ path }) => path.endsWith('.gz'))).toHaveLength(1);
  });

  it('downloads again when the feed lags behind its .meta', async () => {
    publishers.failNext('.gz', outdated);
    expect(await readAll(readNvd, await fetchFeed())).toHaveLength(1);
  });

  it('accepts a feed that the server labels as gzip-encoded', async () => {
    const body = gzipSync(JSON.stringify(nvdPage([cve], { timestamp: cve.lastModified })));
    publishers.failNext('.gz', { status: 200, headers: { 'content-encoding': 'gzip' }, body }, Infinity);
    expect(await readAll(readNvd, await fetchFeed())).toHaveLength(1);
  });

  it.each([outdated, 'html'] as const)(
    'refuses a feed that is wrong twice, and keeps nothing',
    async (fault) => {
      publishers.failNext('.gz', fault, 2);
      await expect(fetchFeed()).rejects.toEqual(
        feedError('2025.json.gz: its content does not match the SHA-256'),
      );
      expect(readdirSync(folder())).toEqual([]);
    },
  );

  it('refuses a sign-in page in place of the .meta', async () => {
    publishers.failNext('.meta', 'html');
    await expect(fetchFeed()).rejects.toEqual(feedError('this is not a .meta file'));
  });

  it('gives status 404 for a year with no feed', async () => {
    await expect(fetchFeed('2027')).rejects.toEqual(feedError('nvdcve-2.0-2027.meta', 404));
  });
});

describe('nvdYears', () => {
  it('runs from 2002 to the year in UTC', () => {
    expect(nvdYears(new Date('2003-12-31T23:00:00-05:00'))).toEqual([2002, 2003, 2004]);
  });
});
