import type { Day } from '@trisage/cve-model';
import { exploitReaders, type FeedFile, fileAt, listFeedFiles } from '@trisage/feeds';
import { hasSharedData, sharedPath } from '@trisage/testing';
import {
  backtest,
  compareRankings,
  headlineRankings,
  type History,
  type Rankings,
  recordRankings,
  score,
  type Signals,
} from '@trisage/tris-scoring';
import { createHash } from 'node:crypto';
import { readHistory } from './read-history';

const asOf = '2024-04-13';
const ignore = () => undefined;
const feed = (path: string) => fileAt(sharedPath('feeds', path));
const read = (day: Day, files: FeedFile[]) =>
  readHistory([feed('kev/known_exploited_vulnerabilities.json'), ...files], day, ignore);
const kept = <T>(map: ReadonlyMap<string, T>, keep: (value: T) => boolean) =>
  new Map([...map].filter(([, value]) => keep(value)));

function digest({ cveIds, values }: Rankings): string {
  const hash = createHash('sha256').update(cveIds.join());
  return values.reduce((all, ranking) => all.update(ranking.values), hash).digest('hex');
}

(hasSharedData() ? describe : describe.skip)('on real feeds', () => {
  let history: History;
  let rankings: Rankings;

  beforeAll(async () => {
    // The records of exploited and notable CVEs. The rest would double the time.
    const paths = ['epss', 'exploits', 'nvd/converted', 'nvd/kev-cves.json.gz'];
    const files = await Promise.all(paths.map((path) => listFeedFiles(sharedPath('feeds', path))));
    history = await read(asOf, files.flat());
    rankings = headlineRankings(history, asOf);
  });

  it('catches at least 1.3 times what EPSS alone does', () => {
    const { headline, outcomes } = backtest({ ...history, records: new Map() }, asOf);
    const [tris, epss] = headline.rankings;
    expect([headline.laterInKev, outcomes.complete]).toEqual([69, true]);
    expect(epss?.caught.map(({ value }) => value)).toEqual([10, 14, 22]);
    expect(tris?.timesEpss?.value).toBeGreaterThanOrEqual(1.3);
    // As docs/tris.md has them.
    expect(tris?.caught.map(({ value }) => value)).toEqual([17, 19, 31]);
  });

  it("catches no fewer than EPSS at any cut on EPSS's newer model", async () => {
    const day = '2025-03-23';
    const files = [
      fileAt(sharedPath('history', `epss-retrieved-${day}.csv.gz`)),
      feed('exploits/exploitdb-files_exploits.csv.gz'),
    ];
    const { rankings: results } = backtest(await read(day, files), day).headline;
    const [tris, epss] = results.map(({ caught }) => caught.map(({ value }) => value));
    expect({ tris, epss }).toEqual({ tris: [26, 37, 44], epss: [25, 33, 42] });
  });

  it('gives every CVE the same score without the later EPSS files, records and listings', async () => {
    const { epss, earlierEpss } = await read(asOf, [feed('epss/epss-retrieved-2024-04-13.csv.gz')]);
    const then: History = {
      epss,
      earlierEpss,
      kev: { day: asOf, addedOn: kept(history.kev.addedOn, (day) => day <= asOf) },
      // This index ends before the day, so later entries are tried on made-up files.
      exploits: history.exploits,
      records: kept(history.records, ({ publishedOn }) => publishedOn <= asOf),
    };
    expect(then.records.size).toBeLessThan(history.records.size);
    expect(digest(headlineRankings({ ...then, records: new Map() }, asOf))).toBe(digest(rankings));
    expect(digest(recordRankings(then, asOf))).toBe(digest(recordRankings(history, asOf)));
  });

  it('scores at chance on shuffled labels', () => {
    // More labels than a year has, so that a small bias would show.
    const drawn = (at: number) => createHash('sha256').update(`${at}`).digest().readUInt32BE();
    const { cveIds } = rankings;
    const labels = Array.from({ length: 600 }, (_, at) => cveIds[drawn(at) % cveIds.length] ?? '');
    const { efforts, rankings: results } = compareRankings(rankings, new Set(labels));
    for (const { caught } of results) {
      efforts.forEach(({ byChance }, at) =>
        expect(Math.abs((caught[at]?.value ?? NaN) - byChance)).toBeLessThan(3 * Math.sqrt(byChance)),
      );
    }
  });

  describe('over the newest EPSS file', () => {
    let newest: History;

    beforeAll(async () => {
      newest = await read('2026-08-16', [feed('epss/epss-retrieved-2026-08-16.csv.gz')]);
    });

    function expectBandShares(assumed: (cveId: string) => Partial<Signals>): void {
      const counts = { ACT: 0, ATTEND: 0, TRACK: 0, MONITOR: 0 };
      for (const [cveId, epss] of newest.epss.scores) {
        const dateAdded = newest.kev.addedOn.get(cveId);
        const kev = dateAdded ? { dateAdded } : null;
        counts[score({ asOf: newest.kev.day, cveId, epss: { score: epss }, kev, ...assumed(cveId) }).band]++;
      }
      const all = newest.epss.scores.size;
      expect(all).toBe(360_142);
      expect(counts.ACT / all).toBeLessThanOrEqual(0.015);
      expect((counts.ACT + counts.ATTEND) / all).toBeLessThanOrEqual(0.06);
    }

    it('keeps the band shares if every CVE is CVSS 9.8', () => {
      expectBandShares(() => ({ cvss: { score: 9.8 } }));
    });

    it("keeps them with records and every exploit index, if every CVE is a chain's entry", async () => {
      const modules = await exploitReaders.metasploit(feed('exploits/modules_metadata_base.json.gz'), ignore);
      const templates = await exploitReaders.nuclei(feed('exploits/nuclei-cves.json.gz'), ignore);
      expectBandShares((cveId) => {
        const record = history.records.get(cveId);
        return {
          chainRole: 'entry',
          publishedOn: record?.publishedOn,
          cvss: record && { score: record.cvss },
          exploit: modules.byCve.has(cveId)
            ? { maturity: 'weaponised', source: 'Metasploit' }
            : (templates.byCve.get(cveId) ?? history.exploits.get(cveId))?.[0],
        };
      });
    });
  });
});
