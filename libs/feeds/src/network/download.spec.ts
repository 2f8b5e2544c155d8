import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type FakeClock, fakeClock, nucleiIndex, type Publishers, startPublishers } from '@trisage/testing';
import { cveIds, feedError, useScratchFolder } from '../fixtures/reading';
import { download, type DownloadOptions } from './download';
import { Pacer } from './pacer';

const ids = cveIds(50);
const content = nucleiIndex(ids);
const half = content.length >> 1;
const folder = useScratchFolder();
let publishers: Publishers;
let clock: FakeClock;

beforeEach(async () => {
  clock = fakeClock('2026-01-15');
  publishers = await startPublishers({ nuclei: ids, epss: { 'CVE-2025-1000': 0.5 } });
});
afterEach(() => publishers.close());

const statuses = () => publishers.requests.map(({ status }) => status);

async function fetchIndex(options: Partial<DownloadOptions> = {}, url = publishers.urls.nuclei) {
  return readFileSync((await download(url, folder(), { ...clock, ...options })).path, 'utf8');
}

async function leaveHalf() {
  publishers.failNext('cves.json', 'cut');
  await expect(fetchIndex({ attempts: 1 })).rejects.toEqual(feedError('cves.json: the connection was cut'));
}

describe('download', () => {
  it('saves one file and reports progress', async () => {
    const onProgress = jest.fn();
    expect(await fetchIndex({ onProgress })).toBe(content);
    expect(onProgress).toHaveBeenLastCalledWith(content.length, content.length);
    expect(readdirSync(folder())).toHaveLength(1);
  });

  it('names the file after the end of the redirects', async () => {
    expect((await download(publishers.urls.epss, folder(), clock)).name).toBe(
      'epss_scores-2026-01-15.csv.gz',
    );
  });

  it.each(['cut', 'hang'] as const)('resumes after a %s', async (fault) => {
    publishers.failNext('cves.json', fault);
    expect(await fetchIndex({ idleTimeoutMs: 500 })).toBe(content);
    expect(publishers.requests[1]).toMatchObject({ status: 206, headers: { range: `bytes=${half}-` } });
  });

  it('resumes what an earlier process left', async () => {
    await leaveHalf();
    expect(await fetchIndex()).toBe(content);
    expect(statuses()).toEqual([200, 206]);
  });

  it('starts over when the file has changed', async () => {
    await leaveHalf();
    publishers.data.nuclei = ids.toReversed();
    expect(await fetchIndex()).toBe(nucleiIndex(ids.toReversed()));
  });

  it('starts over when the server ignores ranges', async () => {
    await leaveHalf();
    publishers.data.honoursRanges = false;
    expect(await fetchIndex()).toBe(content);
  });

  it.each([
    ['refuses the range', { status: 416 }],
    ['sends another range', { status: 206, headers: { 'content-range': 'bytes 1-1/2' }, body: 'x' }],
    [
      'sends a range of another version',
      {
        status: 206,
        headers: { etag: '"new"', 'content-range': `bytes ${half}-${half}/${half + 1}` },
        body: 'x',
      },
    ],
  ])('starts over when the server %s', async (_name, reply) => {
    await leaveHalf();
    publishers.failNext('cves.json', reply);
    expect(await fetchIndex({ attempts: 1 })).toBe(content);
  });

  it('decodes an encoded body, and never resumes one', async () => {
    publishers.data.compresses = true;
    publishers.failNext('cves.json', 'cut');
    expect(await fetchIndex()).toBe(content);
    expect(publishers.requests.map(({ headers }) => headers.range)).toEqual([undefined, undefined]);
  });

  it('sends a held tag only for the file that had it', async () => {
    const { version: held } = await download(publishers.urls.epss, folder(), clock);
    await expect(fetchIndex({ held }, publishers.urls.epss)).rejects.toMatchObject({ status: 304 });
    publishers.data.epssDay = '2026-01-16';
    await fetchIndex({ held }, publishers.urls.epss);
    expect(publishers.requests.at(-1).headers).not.toHaveProperty('if-none-match');
  });

  it('waits for its turn at a paced host', async () => {
    const pacer = new Pacer('127.0.0.1');
    for (let n = 0; n < 11; n++) await fetchIndex({ pacer });
    expect(clock.sleeps).toEqual([10_000]);
  });

  it('backs off up to a cap, then gives up', async () => {
    publishers.failNext('cves.json', 503, Infinity);
    await expect(fetchIndex({ attempts: 8 })).rejects.toEqual(
      feedError('503 Service Unavailable (tried 8 times)', 503),
    );
    expect(clock.sleeps).toEqual([2000, 4000, 8000, 16_000, 32_000, 60_000, 60_000]);
  });

  it.each([
    ['45', 45_000],
    ['Thu, 15 Jan 2026 00:01:30 GMT', 90_000],
    ['86400', 300_000],
    ['soon', 2000],
  ])('after Retry-After: %s waits %d ms', async (value, waitMs) => {
    publishers.failNext('cves.json', { status: 429, headers: { 'retry-after': value } });
    await fetchIndex();
    expect(clock.sleeps).toEqual([waitMs]);
  });

  it('does not retry a refusal, nor show the credentials that it sent', async () => {
    publishers.failNext('cves.json', 403);
    const url = `${publishers.urls.nuclei.replace('//', '//me:secret@')}?token=secret`;
    await expect(fetchIndex({}, url)).rejects.toMatchObject({
      message: `${publishers.urls.nuclei}: the server answered 403 Forbidden`,
    });
    expect(publishers.requests.map(({ headers }) => headers.authorization)).toEqual([
      `Basic ${btoa('me:secret')}`,
    ]);
  });

  it('refuses a malformed URL without showing its password', async () => {
    await expect(fetchIndex({}, 'me:secret@mirror/kev?token=secret')).rejects.toMatchObject({
      message: 'mirror/kev: this is not an http or https URL',
    });
  });

  it.each([
    ['in a loop', 'cves.json', 'more than 10 times'],
    ['off the web', 'data:text/plain,x', 'not an http or https URL'],
  ])('refuses redirects %s', async (_name, location, message) => {
    publishers.failNext('cves.json', { status: 302, headers: { location } }, Infinity);
    await expect(fetchIndex()).rejects.toEqual(feedError(message));
  });

  it('gives up on a server that stays silent', async () => {
    publishers.failNext('current', 'hang');
    const options = { idleTimeoutMs: 50, attempts: 1 };
    await expect(fetchIndex(options, publishers.urls.epss)).rejects.toEqual(
      feedError('sent nothing for 0.05 s'),
    );
  });

  it('stops when told to', async () => {
    const stop = new AbortController();
    const reason = new Error('shutting down');
    publishers.failNext('cves.json', 'hang');
    await expect(fetchIndex({ signal: stop.signal, onProgress: () => stop.abort(reason) })).rejects.toBe(
      reason,
    );
    expect(statuses()).toEqual([200]);
  });

  it('says where it could not save', async () => {
    const blocked = join(folder(), 'file');
    writeFileSync(blocked, '');
    await expect(download(publishers.urls.nuclei, blocked, clock)).rejects.toEqual(
      feedError(`could not be saved in ${blocked}`),
    );
  });
});
