import { gzipSync } from 'node:zlib';
import { osvRecord, zipOf } from '@trisage/testing';
import { feedError, fileOf, noSkips } from '../fixtures/reading';
import { identifyFeed } from '../identify-feed';
import type { Advisory } from '../types';
import { readAdvisories } from './read-advisories';

const record = osvRecord({
  id: 'GO-2025-1',
  aliases: ['GHSA-2222-3333-4444', 'CVE-2025-1000'],
  upstream: ['CVE-2025-2000', 'GHSA-5555-6666-7777'],
  related: ['CVE-2025-3000'],
  modified: '0001-01-01T00:00:00Z',
  withdrawn: '2025-02-01T00:00:00Z',
});
const json = JSON.stringify(record);

async function read(content: unknown, onSkip = noSkips): Promise<Advisory[]> {
  const advisories: Advisory[] = [];
  for await (const batch of readAdvisories(fileOf(content), onSkip)) advisories.push(...batch);
  return advisories;
}

describe('readAdvisories', () => {
  it.each([json, `[${json}]`, gzipSync(`${json}\n`), zipOf({ 'GO-2025-1.json': json })])(
    'reads form %#',
    async (content) => {
      expect(await identifyFeed(fileOf(content))).toBe('osv');
      expect(await read(content)).toEqual([
        {
          id: 'GO-2025-1',
          aliases: ['GHSA-2222-3333-4444'],
          cveIds: ['CVE-2025-1000', 'CVE-2025-2000'],
          withdrawn: true,
          modifiedAt: null,
          record: JSON.parse(json),
        },
      ]);
    },
  );

  it('passes over an invalid record, and refuses a cut', async () => {
    const onSkip = jest.fn();
    expect(await read(`${json}\n{}\n`, onSkip)).toHaveLength(1);
    expect(onSkip.mock.calls).toEqual([['feed: line 2: the advisory has no id']]);
    await expect(read(`${json}\n${json.slice(0, 40)}`)).rejects.toEqual(feedError('feed: line 2'));
  });

  it('does not take a report that quotes records for the feed', async () => {
    expect(await identifyFeed(fileOf({ results: [{ vulnerabilities: [record] }] }))).toBeNull();
  });
});
