import {
  type FakeClock,
  fakeClock,
  nvdCve,
  nvdPage,
  type Publishers,
  startPublishers,
} from '@trisage/testing';
import fc from 'fast-check';
import { cveIds, feedError, idsOf, noSkips } from '../fixtures/reading';
import { NvdApi, type NvdApiOptions } from './nvd-api';
import { RollingLimiter } from '../network/rolling-limiter';

const id = 'CVE-2025-1000';
const JANUARY = [new Date('2026-01-01'), new Date('2026-02-01')] as const;
let publishers: Publishers;
let clock: FakeClock;

beforeEach(async () => {
  clock = fakeClock('2026-02-01');
  publishers = await startPublishers({ nvd: cveIds(5).map((id) => nvdCve({ id })), now: clock.now });
});
afterEach(() => publishers.close());

const api = (options: Partial<NvdApiOptions> = {}) =>
  new NvdApi({ url: publishers.urls.nvdApi, ...clock, ...options });
const reply = (page: unknown) => ({ status: 200, body: JSON.stringify(page) });

async function changes(from: Date, to: Date, afterPage = () => {}) {
  const pages: [string[], string | null][] = [];
  for await (const { records, completeUntil } of api().changesSince(from, to, noSkips)) {
    pages.push([idsOf(records), completeUntil?.toISOString().slice(0, 10) ?? null]);
    afterPage();
  }
  return pages;
}

describe('NvdApi.changesSince', () => {
  it('pages through windows of 120 days, and marks the end of each', async () => {
    publishers.data.nvdPageSize = 3;
    expect(await changes(new Date('2025-09-01'), JANUARY[1])).toEqual([
      [[], '2025-12-30'],
      [cveIds(3), null],
      [cveIds(5).slice(3), '2026-02-01'],
    ]);
  });

  it('misses nothing when a record leaves the window between pages', async () => {
    publishers.data.nvdPageSize = 2;
    const modifyFirst = () => void (publishers.data.nvd[0] = nvdCve({ id, lastModified: '2026-02-02' }));
    expect((await changes(...JANUARY, modifyFirst)).flatMap(([ids]) => ids)).toEqual(cveIds(5));
  });

  it.each([
    ['a 503', 503],
    ['a cut connection', 'cut'],
    ['cut JSON', { status: 200, body: '{"resultsPerPage":5,' }],
    ['an empty page before the end', reply(nvdPage([], { totalResults: 5 }))],
    ['a page that lacks entries', reply({ ...nvdPage([]), resultsPerPage: 5 })],
  ] as const)('asks for the same page again after %s', async (_name, fault) => {
    publishers.failNext('startIndex=0', fault);
    expect(await changes(...JANUARY)).toEqual([[cveIds(5), '2026-02-01']]);
    expect(publishers.requests[1]?.path).toBe(publishers.requests[0]?.path);
  });

  it('stays within the rate limit over a long catch-up', async () => {
    await changes(new Date('2022-01-01'), JANUARY[1]);
    expect(publishers.requests.map(({ status }) => status)).toEqual(Array(13).fill(200));
    expect(clock.sleeps).toEqual([31_000, 31_000]);
  });

  it.each([
    ['a sign-in page', 'html', 'an HTML page'],
    ['a page with nothing usable', reply(nvdPage(Array(10).fill({}))), 'no usable NVD 2.0 record'],
  ] as const)('refuses %s', async (_name, fault, message) => {
    publishers.failNext('cves', fault);
    const pages = api().changesSince(...JANUARY, () => {});
    await expect(pages[Symbol.asyncIterator]().next()).rejects.toEqual(feedError(message));
  });
});

describe('NvdApi.byIds', () => {
  it('asks for 100 distinct, valid ids at a time', async () => {
    const records = await api().byIds([...cveIds(150), id.toLowerCase(), 'nonsense'], noSkips);
    expect(idsOf(records)).toEqual(cveIds(5));
    expect(publishers.requests.map(({ query }) => query.get('cveIds')?.split(',').length)).toEqual([100, 50]);
  });

  it('reports an invalid record', async () => {
    const onSkip = jest.fn();
    publishers.data.nvd = [{ ...nvdCve({ id }), lastModified: 'soon' }];
    expect(await api().byIds([id], onSkip)).toEqual([]);
    expect(onSkip).toHaveBeenCalledWith(expect.stringContaining(`result 1: ${id} has no valid`));
  });

  it.each([
    [undefined, 5],
    ['test-nvd-key', 50],
  ])('with the key %s shares %d turns between concurrent calls', async (apiKey, limit) => {
    publishers.data.now = null;
    const client = api({ apiKey });
    await Promise.all(Array.from({ length: limit + 2 }, () => client.byIds([id], noSkips)));
    expect(clock.sleeps).toEqual([31_000, 31_000]);
  });

  it.each([403, 429])('waits out the window after a %d', async (status) => {
    publishers.failNext('cves', { status, headers: { 'retry-after': '1' } });
    expect(await api().byIds([id], noSkips)).toHaveLength(1);
    expect(clock.sleeps).toEqual([31_000]);
  });

  it("quotes NVD's refusal and does not retry", async () => {
    await expect(api({ apiKey: 'wrong' }).byIds([id], noSkips)).rejects.toEqual(
      feedError('"Invalid apiKey."', 404),
    );
    expect(publishers.requests).toHaveLength(1);
  });

  it('sends the key in a header, and not to another host', async () => {
    const other = await startPublishers();
    try {
      publishers.failNext('cves', { status: 302, headers: { location: other.urls.nvdApi } });
      await api({ apiKey: 'test-nvd-key' }).byIds([id], noSkips);
      expect(publishers.requests[0]?.headers['apikey']).toBe('test-nvd-key');
      expect(publishers.requests[0]?.path).not.toContain('test-nvd-key');
      expect(other.requests.map(({ headers }) => headers['apikey'])).toEqual([undefined]);
    } finally {
      await other.close();
    }
  });

  it('gives up at once, using no turn, when the next turn is after its timeout', async () => {
    const client = api();
    await client.byIds(cveIds(500), noSkips);
    for (let lookups = 0; lookups < 6; lookups++) {
      await expect(client.byIds([id], noSkips, { timeoutMs: 5000 })).rejects.toEqual(feedError('within 5 s'));
    }
    await client.byIds([id], noSkips);
    expect(clock.sleeps).toEqual([31_000]);
  });

  it.each([429, 'hang'] as const)('times out on a %s', async (fault) => {
    publishers.failNext('cves', fault);
    await expect(api().byIds([id], noSkips, { timeoutMs: 100 })).rejects.toEqual(feedError('within 0.1 s'));
    expect(clock.sleeps).toEqual([]);
  });
});

describe('RollingLimiter', () => {
  it('never puts more turns than its limit in a window', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(40), { minLength: 6, maxLength: 60 }), (gaps) => {
        const limiter = new RollingLimiter(5, 100);
        let now = 0;
        const turns = gaps.map((gap) => (now += gap) + limiter.book(now));
        for (const start of turns) {
          expect(turns.filter((turn) => turn >= start && turn < start + 100).length).toBeLessThanOrEqual(5);
        }
      }),
      { seed: 1 },
    );
  });
});
