import { daysAgo, eventually, nessusReport, nvdCve, nvdPage, Program, testDatabase } from '@trisage/testing';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';

const report = (fqdn) => nessusReport(daysAgo(1), [{ fqdn, items: [{ plugin: 1 }, { plugin: 2 }] }]);
const program = new Program('test/system.js');
let database, servers;
const upload = (fqdn) => servers.local.upload('/api/scanner/import', 'scan', report(fqdn));
const assetNames = async () =>
  (await servers.local.get('/api/assets')).body.assets.map(({ name }) => name).sort();

beforeEach(async () => {
  database = await testDatabase({ embedded: true });
  servers = await program.serve({ ...database.env, TRISAGE_REQUEST_TIMEOUT_SECONDS: '3' }, [
    'serve',
    'local-app',
  ]);
});
afterEach(async () => {
  await servers.stop();
  await database.drop();
});

it('goes on past a slow upload and an abandoned one, and stores neither', async () => {
  const begin = (fqdn) => {
    const socket = connect(new URL(servers.local.url).port, '127.0.0.1').on('error', () => undefined);
    const body = report(fqdn);
    socket.write(
      `POST /api/scanner/import HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${body.length + 9}\r\n\r\n${body}`,
    );
    return socket;
  };
  const [slow, abandoned] = [begin('slow.test'), begin('abandoned.test')];
  const hungUp = once(slow.resume(), 'close');
  expect((await upload('prompt.test')).status).toBe(200);
  abandoned.destroy();
  await hungUp;
  expect(await assetNames()).toEqual(['prompt.test']);
});

it('shows only whole records of a sync that is killed, and the next one finishes it', async () => {
  const path = join(database.dataDir, 'nvd.json');
  await writeFile(
    path,
    JSON.stringify(
      nvdPage(Array.from({ length: 4_000 }, (_, n) => nvdCve({ id: `CVE-2025-${10_000 + n}` }))),
    ),
  );
  const stored = async () => (await servers.local.get('/api/stats')).body.cves;
  const sync = program.spawn(['sync', path], database.env);
  while ((await stored()) === 0) expect(sync.child.exitCode).toBeNull();
  await sync.stop('SIGKILL');

  const some = await stored();
  expect(some).toBeLessThan(4_000);
  expect((await servers.local.get('/api/cves/browse')).body.total).toBe(some);
  expect((await servers.local.get('/api/sync/status')).body.jobs.files.error).toMatch(/interrupted/);
  expect((await program.run(['sync', path], database.env)).code).toBe(0);
  expect(await stored()).toBe(4_000);
});

// A limit on the size of files fails every write as a full disk does, and needs no privileges.
(spawnSync('prlimit', ['--version']).status === 0 ? it : it.skip)(
  'refuses while the disk is full, and recovers once it is not',
  async () => {
    const limitFilesTo = (bytes) =>
      execFileSync('prlimit', ['--pid', String(servers.child.pid), `--fsize=${bytes}:`]);
    expect((await upload('prompt.test')).status).toBe(200);
    limitFilesTo(4_096);
    expect(await servers.local.get('/ready')).toMatchObject({
      status: 503,
      body: { status: 'unavailable', disk: 'full' },
    });
    // Room for an upload but not for the database's log, and then for neither.
    for (const bytes of [4_096, 0]) {
      limitFilesTo(bytes);
      expect((await upload(`refused-${bytes}.test`)).status).toBe(503);
    }
    limitFilesTo('unlimited');
    await eventually(async () => expect((await upload('later.test')).status).toBe(200));
    expect(await assetNames()).toEqual(['later.test', 'prompt.test']);
    expect((await servers.local.get('/ready')).status).toBe(200);
  },
);
