import { hasSharedData, runTrisage, serveTrisage, sharedPath, testDatabase } from '@trisage/testing';
import { readFileSync } from 'node:fs';
import { Platform, Settings } from '@trisage/server/platform';

const SCAN = sharedPath('scans/nessus/dojo--nessus_with_cvssv3.nessus');

(hasSharedData() ? describe : describe.skip)(
  'the real feeds and a real scan, with the server running',
  () => {
    let database, servers, firstSync;

    const trisage = async (...args) => {
      const { code, stdout, stderr } = await runTrisage(args, database.env);
      expect({ code, stderr: code === 0 ? '' : stderr }).toEqual({ code: 0, stderr: '' });
      return stdout;
    };
    const order = (findings) =>
      findings.map(({ asset, location, rule, score }) => [asset, location, rule, score]);

    beforeAll(async () => {
      database = await testDatabase({ unborn: true });
      servers = await serveTrisage(database.env);
      firstSync = JSON.parse(await trisage('sync', '--json', '--from', sharedPath('feeds')));
    }, 600_000);

    afterAll(async () => {
      await servers?.stop();
      await database.drop();
    });

    it('loads every CVE, and all of KEV is ACT', async () => {
      // 62,654 have a record, and 43 more are known only to KEV.
      expect(firstSync).toMatchObject({ changed: 62_697, errors: [] });
      expect((await servers.local.get('/api/stats')).body).toMatchObject({ cves: 62_697, kev: 1674 });

      const platform = await Platform.open(new Settings(database.env));
      const kev = await platform.database
        .query('SELECT band, count(*) FROM cve_score WHERE is_kev GROUP BY band')
        .finally(() => platform.close());
      expect(kev).toEqual([{ band: 'ACT', count: 1674 }]);
    });

    it('changes nothing, and reads nothing, the second time', async () => {
      const again = JSON.parse(await trisage('sync', '--json', '--from', sharedPath('feeds')));
      expect(again.feeds.map(({ recordsRead }) => recordsRead)).toEqual([0, 0, 0, 0, 0, 0, 0]);
      // Past midnight the catalog's day moves on, and scores with it.
      if (again.day === firstSync.day)
        expect(again).toMatchObject({ changed: 0, catalog: firstSync.catalog });
    });

    it('serves the same Log4Shell from both servers', async () => {
      const key = (await trisage('keys', 'issue', '--email', 'ops@example.com')).trim();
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

    it('ranks the scan as the server does, also after a crash', async () => {
      const ranked = JSON.parse(await trisage('rank', '--json', SCAN));
      expect(ranked.reports[0].totalFindings).toBe(49);
      expect(ranked.findings[0]).toMatchObject({ cveIds: ['CVE-2012-1823'], band: 'ACT' });
      expect(ranked.findings[0].reasoning).toMatch(/KEV.*2022-03-25/);

      const imported = await servers.local.upload('/api/scanner/import', 'scan.nessus', readFileSync(SCAN));
      expect(imported.body).toMatchObject({ totalFindings: 49, new: 48 });
      const { body: before } = await servers.local.get('/api/findings');
      expect(order(before.findings)).toEqual(order(ranked.findings));

      await servers.stop('SIGKILL');
      servers = await serveTrisage(database.env);
      expect((await servers.local.get('/api/findings')).body).toEqual(before);
    });
  },
);
