import { ApiKeys } from '@trisage/intel/access';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { catalogIntel, rank, readRankInput } from '@trisage/local/ranking';
import { Platform, Settings } from '@trisage/server/platform';
import { hasSharedData, preload, Program, sharedPath, testDatabase } from '@trisage/testing';
import { createReadStream, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Readable } from 'node:stream';

const program = new Program('test/system.js');
const SCAN = sharedPath('scans/nessus/dojo--nessus_with_cvssv3.nessus');

(hasSharedData() ? describe : describe.skip)(
  'the real feeds and a real scan, with the server running',
  () => {
    let database, servers, firstSync;

    const sync = async () =>
      JSON.parse((await program.run(['sync', sharedPath('feeds')], database.env)).stdout);
    const withPlatform = async (work) => {
      const platform = await Platform.open(new Settings(database.env));
      return work(platform).finally(() => platform.close());
    };
    const issue = (request) =>
      withPlatform(({ database, clock }) => new ApiKeys(database, clock).issue(request));
    const rankFile = (path, options) =>
      withPlatform(async (platform) => {
        const intel = catalogIntel(new OverlaidCatalog(platform.database, platform.clock), platform.stopping);
        const ranking = await rank([await readRankInput(basename(path), createReadStream(path))], intel, {
          now: new Date(),
          ...options,
        });
        return {
          reports: ranking.reports,
          findings: (await Readable.from(ranking.pages()).toArray()).flat(),
        };
      });
    const order = (findings) =>
      findings.map(({ asset, location, rule, score }) => [asset, location, rule, score]);

    beforeAll(async () => {
      database = await testDatabase({ unborn: true });
      // Windows refuses some flushes that others allow, and a whole load must pass there too.
      Object.assign(database.env, preload('windows-fsync'));
      servers = await program.serve(database.env);
      firstSync = await sync();
    }, 600_000);

    afterAll(async () => {
      await servers?.stop();
      await database.drop();
    });

    it('loads every CVE, and all of KEV is ACT', async () => {
      // 62,654 have a record, and 43 more are known only to KEV.
      expect(firstSync).toMatchObject({ changed: 62_697, errors: [] });
      expect((await servers.local.get('/api/stats')).body).toMatchObject({ cves: 62_697, kev: 1674 });

      const kev = await withPlatform(({ database }) =>
        database.query('SELECT band, count(*) FROM cve_score WHERE is_kev GROUP BY band'),
      );
      expect(kev).toEqual([{ band: 'ACT', count: 1674 }]);
    });

    it('puts every model-labelled way in above all noise, and at ATTEND or higher', async () => {
      const labels = JSON.parse(readFileSync(sharedPath('ranking/labels.json'), 'utf8'));
      const scores = { urgent: [], noise: [] };
      // Each on its own, since two of the reports scan one machine and their findings would merge.
      for (const [key, report] of Object.entries(labels)) {
        const file = key.startsWith('rank/') ? sharedPath('ranking', key.slice(5)) : sharedPath('scans', key);
        const { findings } = await rankFile(file, { informational: true });
        for (const kind of ['urgent', 'noise'])
          scores[kind].push(
            ...report[kind].map((title) => findings.find((one) => one.title === title).score),
          );
      }
      expect(Math.min(...scores.urgent)).toBeGreaterThanOrEqual(60);
      expect(Math.max(...scores.noise)).toBeLessThan(60);
    }, 300_000);

    it('changes nothing, and reads nothing, the second time', async () => {
      const again = await sync();
      expect(again.feeds.map(({ recordsRead }) => recordsRead)).toEqual(firstSync.feeds.map(() => 0));
      // Past midnight the catalog's day moves on, and scores with it.
      if (again.day === firstSync.day)
        expect(again).toMatchObject({ changed: 0, catalog: firstSync.catalog });
    });

    it('serves the same Log4Shell from both servers', async () => {
      const key = await issue({ email: 'ops@example.com' });
      const { body: intel } = await servers.intel.get('/v1/cve/CVE-2021-44228', {
        authorization: `Bearer ${key}`,
      });
      const { body: local } = await servers.local.get('/api/cves/CVE-2021-44228');

      expect(intel).toMatchObject({
        cvss_score: 10,
        kev_date_added: '2021-12-10',
        epss_score: 0.99999,
        has_public_poc: 1,
      });
      expect(local).toMatchObject({
        cvssScore: 10,
        kevDateAdded: '2021-12-10',
        epssScore: 0.99999,
        hasPublicPoc: true,
      });
      expect(intel.products[0]).toMatch(/Log4j/);
      expect(local.affectedProducts[0]).toBe(intel.products[0]);
      expect(local.remedioScore).toBe(intel.tris_baseline);
    });

    it("takes NVD's rating of Zerologon over Microsoft's", async () => {
      expect((await servers.local.get('/api/cves/CVE-2020-1472')).body.cvssScore).toBe(10);
    });

    it('knows who uses what, and what chains', async () => {
      const key = await issue({ email: 'intel@example.com', tier: 'enterprise' });
      const get = async (path) =>
        (await servers.intel.get(`/v1/${path}`, { authorization: `Bearer ${key}` })).body;
      const resolve = (name) => get(`actor/resolve?name=${encodeURIComponent(name)}`);

      const { actor } = await resolve('fancy bear');
      expect([actor.name, (await resolve('APT 28')).actor, (await resolve('Sofacy')).actor]).toEqual([
        'APT28',
        actor,
        actor,
      ]);
      expect(await resolve('Grizzly Steppe')).toMatchObject({
        ambiguous: true,
        actor: null,
        candidates: [{ name: 'APT28' }, { name: 'APT29' }],
      });
      expect((await get('actor/cve/CVE-2021-44228')).matches).toContainEqual(
        expect.objectContaining({
          actor_name: 'Magic Hound',
          evidence: expect.stringContaining('CVE-2021-44228'),
          ref_url: expect.stringMatching(/^https:/),
        }),
      );

      const spreads = { wormable: true, grants: expect.arrayContaining(['code_exec']) };
      for (const id of ['CVE-2017-0144', 'CVE-2019-0708'])
        expect(await get(`chain/facts/${id}`)).toMatchObject(spreads);
      expect(await get('chain/facts/CVE-2014-0160')).toMatchObject({
        wormable: false,
        grants: expect.not.arrayContaining(['code_exec']),
      });
      expect(await get('chain/facts/CVE-2021-4034')).toMatchObject({
        requires: 'low_priv',
        chain_role: 'escalation',
      });
      const { chains, reported } = await get('chain/validated?include_reported=1');
      expect(chains).toEqual([]);
      expect(reported.map(({ steps }) => steps.toSorted())).toContainEqual([
        'CVE-2022-41040',
        'CVE-2022-41082',
      ]);
    });

    it('ranks the scan as the server does, also after a crash', async () => {
      const ranked = await rankFile(SCAN);
      expect(ranked.reports[0].totalFindings).toBe(49);
      expect(ranked.findings[0]).toMatchObject({ cveIds: ['CVE-2012-1823'], band: 'ACT' });
      expect(ranked.findings[0].reasoning).toMatch(/KEV.*2022-03-25/);

      const imported = await servers.local.upload('/api/scanner/import', 'scan.nessus', readFileSync(SCAN));
      expect(imported.body).toMatchObject({ totalFindings: 49, new: 48 });
      const { body: before } = await servers.local.get('/api/findings');
      expect(order(before.findings)).toEqual(order(ranked.findings));

      await servers.stop('SIGKILL');
      servers = await program.serve(database.env);
      expect((await servers.local.get('/api/findings')).body).toEqual(before);
    });
  },
);
