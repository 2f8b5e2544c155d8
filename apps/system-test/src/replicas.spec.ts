import { ApiKeys } from '@trisage/intel/access';
import { catalogServices } from '@trisage/server/catalog';
import { Platform, Settings } from '@trisage/server/platform';
import {
  daysAgo,
  eventually,
  hasPostgres,
  hasRedis,
  kevEntry,
  nessusReport,
  Program,
  Receiver,
  scenario,
  startPublishers,
  testDatabase,
  TestPostgres,
  TestRedis,
} from '@trisage/testing';
import { hash } from 'node:crypto';
import { Client } from 'pg';

const [OLD, NEW, LATER] = ['CVE-2025-0001', 'CVE-2025-0002', 'CVE-2025-0003'];
const TODAY = new Date().toISOString().slice(0, 10);
const TOKEN = 'the-token-of-the-replicas';
const program = new Program('test/system.js');
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const post = (api, path, token, json = {}, headers = {}) =>
  api.send(path, {
    method: 'POST',
    headers: { ...bearer(token), 'content-type': 'application/json', ...headers },
    body: JSON.stringify(json),
  });

(hasPostgres() && hasRedis() ? describe : describe.skip)(
  'two replicas of each server, on one PostgreSQL and Redis',
  () => {
    const step = scenario();
    let postgres,
      redis,
      publishers,
      receiver,
      place,
      env,
      pair = [],
      platform,
      scaleKey;
    const keys = () => new ApiKeys(platform.database, platform.clock);
    const issue = (email, tier) => keys().issue({ email, tier });
    const kevRequests = () =>
      publishers.requests.filter(({ path }) => path.includes('known_exploited')).length;
    const onBoth = (ask) => Promise.all(pair.map(ask));
    const statuses = (answers) => answers.map(({ status }) => status);

    beforeAll(async () => {
      [postgres, redis, receiver, place] = await Promise.all([
        TestPostgres.start(),
        TestRedis.start(),
        Receiver.start(),
        testDatabase({ unborn: true, embedded: true }),
      ]);
      publishers = await startPublishers({ kev: [kevEntry({ id: OLD })] });
      env = {
        ...place.env,
        DATABASE_URL: `${postgres.url}?application_name=mine`,
        REDIS_URL: redis.url,
        TRISAGE_SECRET_KEY: 'shared by the replicas',
        TRISAGE_KEV_URL: publishers.urls.kev,
        TRISAGE_WEBHOOK_ALLOW_HOSTS: '127.0.0.1',
        TRISAGE_TRUSTED_PROXIES: '127.0.0.0/8',
        TRISAGE_LOG_LEVEL: 'silent',
      };
    });
    afterAll(async () => {
      await Promise.all([platform?.close(), ...pair.map((one) => one.stop('SIGKILL'))]);
      await Promise.all([postgres.stop(), redis.stop(), publishers.close(), receiver.stop(), place.drop()]);
    });

    step('find nothing of a migration that was killed', async () => {
      const [blocker, watcher] = [new Client(postgres.url), new Client(postgres.url)];
      await Promise.all([blocker.connect(), watcher.connect()]);
      // The migration that makes this table waits here, with all the earlier ones done.
      await blocker.query('BEGIN; CREATE TABLE local_webhook ()');
      const first = program.spawn(['serve'], env);
      await eventually(async () =>
        expect((await watcher.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount).toBe(1),
      );
      await first.stop('SIGKILL');
      await blocker.end();
      await eventually(async () =>
        expect(
          (await watcher.query(`SELECT FROM pg_stat_activity WHERE application_name LIKE 'trisage %'`))
            .rowCount,
        ).toBe(0),
      );
      expect(
        (
          await watcher.query(
            `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'migrations'`,
          )
        ).rows,
      ).toEqual([]);
      await watcher.end();
    });

    step('migrate once and sync once, and either serves the snapshots', async () => {
      pair = await Promise.all([program.serve(env), program.serve(env)]);
      platform = await Platform.open(new Settings(env));
      expect(await platform.database.hasOtherUsers()).toBe(true);
      scaleKey = await issue('scale@example.com', 'enterprise');
      await eventually(async () =>
        expect((await pair[0].intel.get('/v1/bundle', bearer(scaleKey))).status).toBe(200),
      );
      await eventually(async () =>
        expect(await platform.database.query(`SELECT FROM pgboss.job WHERE state <= 'active'`)).toEqual([]),
      );
      expect(kevRequests()).toBe(1);
      expect(
        await platform.database.query('SELECT name FROM migrations GROUP BY 1 HAVING count(*) > 1'),
      ).toEqual([]);
      expect(await platform.database.query('SELECT FROM bulk_snapshot')).toHaveLength(6);
      const { sha256 } = (await pair[0].intel.get('/v1/bulk/manifest', bearer(scaleKey))).body.datasets[0];
      const download = async ({ intel }) =>
        hash(
          'sha256',
          Buffer.from(
            await (await fetch(`${intel.url}/v1/bulk/cves`, { headers: bearer(scaleKey) })).arrayBuffer(),
          ),
        );
      expect(await onBoth(download)).toEqual([sha256, sha256]);
    });

    step('both refuse a revoked key and a changed token at once, and guard the metrics', async () => {
      const key = await issue('leaving@example.com');
      const lookUp = ({ intel }) => intel.get(`/v1/cve/${OLD}`, bearer(key));
      expect(statuses(await onBoth(lookUp))).toEqual([200, 200]);
      await keys().revoke((await keys().list({ key }))[0]);
      expect(statuses(await onBoth(lookUp))).toEqual([401, 401]);

      const scrape = (token) => onBoth(({ local }) => local.get('/metrics', bearer(token)));
      const fromAfar = (path) => onBoth(({ local }) => local.get(path, { 'x-forwarded-for': '192.0.2.1' }));
      expect(statuses(await fromAfar('/api/findings'))).toEqual([403, 403]);
      await pair[0].local.post('/api/config/deployment', {
        mode: 'production',
        accessToken: `first-${TOKEN}`,
      });
      expect(statuses(await fromAfar('/ready'))).toEqual([200, 200]);
      expect(statuses(await scrape(`first-${TOKEN}`))).toEqual([200, 200]);
      await post(pair[1].local, '/api/config/deployment', `first-${TOKEN}`, {
        mode: 'production',
        accessToken: TOKEN,
      });
      expect(statuses(await scrape(`first-${TOKEN}`))).toEqual([401, 401]);
      expect((await scrape(TOKEN))[0].body).toMatch(
        /^trisage_feed_failing\{feed="kev",server="local-app"\} 0$.*^trisage_sync_failing\{sync="daily",\S+ 0$/ms,
      );
      expect((await pair[0].intel.get('/metrics')).body).toMatch(
        /duration_seconds_count\{.*route="GET \/v1\/cve\/:id",status="401".*\} 1$/m,
      );
    });

    step('send each webhook once', async () => {
      // The first board's day has no news, so that board becomes yesterday's.
      await eventually(async () =>
        expect(await platform.database.query('SELECT FROM board')).toHaveLength(1),
      );
      await platform.database.query(`UPDATE board SET standing = replace(standing, $1, $2)`, [
        TODAY,
        daysAgo(1).slice(0, 10),
      ]);
      await post(pair[0].intel, '/v1/webhooks', scaleKey, { url: receiver.url('/intel') });
      await post(pair[0].local, '/api/webhooks', TOKEN, {
        url: receiver.url('/local'),
        events: ['finding.entered_act'],
      });
      const report = nessusReport(daysAgo(1), [
        { fqdn: 'web.test', items: [{ plugin: 1, severity: 2, cves: [NEW] }] },
      ]);
      await pair[1].local.send('/api/scanner/import', {
        method: 'POST',
        headers: bearer(TOKEN),
        body: report,
      });
      publishers.data.kev.push(kevEntry({ id: NEW, dateAdded: TODAY }));
      await eventually(async () =>
        expect((await post(pair[1].local, '/api/sync/trigger', TOKEN)).status).toBe(200),
      );
      await eventually(async () => {
        await onBoth(({ local }) => local.get('/api/findings', bearer(TOKEN)));
        expect([receiver.at('/intel'), receiver.at('/local')]).toMatchObject([
          [{ json: { cves: [NEW] } }],
          [{ json: { data: { count: 1 } } }],
        ]);
      });
    });

    step(
      'lose nothing acknowledged when PostgreSQL and Redis crash under load, and recover by themselves',
      async () => {
        const [acknowledged, seen] = [[], new Set()];
        let isOver = false;
        const keepAsking = async ({ local, intel }, replica) => {
          for (let n = 0; !isOver; n++) {
            const fqdn = `load-${replica}-${n}.test`;
            const body = nessusReport(daysAgo(1), [{ fqdn, items: [{ plugin: 1 }, { plugin: 2 }] }]);
            const { status } = await local.send('/api/scanner/import', {
              method: 'POST',
              headers: bearer(TOKEN),
              body,
            });
            if (status === 200) acknowledged.push(fqdn);
            seen.add(status).add((await intel.get(`/v1/context/${OLD}`, bearer(scaleKey))).status);
          }
        };
        const load = Promise.all(pair.map(keepAsking));
        const goesOn = (from = acknowledged.length) =>
          eventually(() => expect(acknowledged.length).toBeGreaterThan(from + 5));
        await goesOn();
        const { sync } = catalogServices(platform);
        const lockOfSync = await sync.waitForLock({});
        await Promise.all([postgres.crash(), redis.stop().then(() => redis.resume())]);
        await goesOn().finally(() => (isOver = true));
        await load;
        await expect(sync.runHolding(lockOfSync, { job: 'fresh' })).rejects.toThrow(
          /lost, and a lock with it/,
        );

        expect([...seen].sort()).toEqual([200, 503]);
        const { assets } = (await pair[0].local.get('/api/assets?q=load-&limit=1000', bearer(TOKEN))).body;
        expect(assets.map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged));
        expect(assets.filter(({ openFindings }) => openFindings !== 2)).toEqual([]);
        await eventually(async () =>
          expect((await onBoth(({ intel }) => intel.get('/ready'))).map(({ body }) => body.limits)).toEqual([
            'redis',
            'redis',
          ]),
        );
      },
    );

    step('finish the job of the one that is killed', async () => {
      const [victim, survivor] = pair;
      // Frozen with a lock in hand, it would hold up the other.
      await eventually(async () => {
        survivor.child.kill('SIGSTOP');
        const locks = await platform.database.query(
          `SELECT FROM pg_locks WHERE locktype IN ('advisory', 'transactionid')`,
        );
        if (locks.length > 0) survivor.child.kill('SIGCONT');
        expect(locks).toEqual([]);
      });
      publishers.data.kev.push(kevEntry({ id: LATER, dateAdded: TODAY }));
      publishers.failNext('known_exploited', 'hang');
      const asked = kevRequests();
      await platform.jobs.work('unused', async () => undefined);
      await platform.jobs.enqueue('sync-fresh');
      await eventually(() => expect(kevRequests()).toBe(asked + 1));
      await victim.stop('SIGKILL');
      survivor.child.kill('SIGCONT');
      await eventually(async () =>
        expect((await survivor.intel.get(`/v1/cve/${LATER}`, bearer(scaleKey))).status).toBe(200),
      );
      // The other steps have given any second copy time to arrive.
      expect([
        receiver.at('/intel').filter(({ json }) => json.cves.includes(NEW)).length,
        receiver.at('/local').length,
      ]).toEqual([1, 1]);
    });
  },
);
