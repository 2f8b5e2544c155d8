import {
  epssCsv,
  examplePath,
  kevCatalog,
  kevEntry,
  nessusReport,
  runTrisage,
  serveTrisage,
  testDatabase,
  trivyReport,
} from '@trisage/testing';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const IMPORT = '/api/scanner/import';
let database, env, servers;

const upload = (content, fields = {}) => servers.local.upload(IMPORT, 'scan', content, fields);
const list = async (query) => (await servers.local.get(`/api/findings?${query}`)).body;
const sync = async (name, content) => {
  writeFileSync(join(database.dataDir, name), content);
  expect((await runTrisage(['sync', '--from', join(database.dataDir, name)], env)).code).toBe(0);
};

beforeAll(async () => {
  database = await testDatabase();
  env = { ...database.env, TRISAGE_MAX_UPLOAD_MB: '1' };
  servers = await serveTrisage(env, ['serve', 'local-app']);
});

afterAll(async () => {
  await servers.stop();
  await database.drop();
});

describe('importing', () => {
  it('reports the counts, and finds nothing new the second time', async () => {
    const report = readFileSync(examplePath('reports/office-network.nessus'));
    const first = await servers.local.upload(IMPORT, 'büro.nessus', report);
    expect(first.body).toMatchObject({
      filename: 'büro.nessus',
      format: 'nessus',
      totalFindings: 20,
      uniqueCVEs: 10,
      new: 20,
    });
    expect((await upload(report)).body).toMatchObject({ new: 0, unchanged: 20, fixed: 0, reopened: 0 });
  });

  it.each(['application/json', 'text/plain', 'application/x-www-form-urlencoded'])(
    'takes a raw body sent as %s',
    async (type) => {
      const body = trivyReport('2026-01-05', 'raw/app:1', [{ id: 'CVE-2099-0001' }]);
      const answer = await servers.local.send(IMPORT, {
        method: 'POST',
        body,
        headers: { 'content-type': type },
      });
      expect(answer.body).toMatchObject({ format: 'trivy', cves: ['CVE-2099-0001'] });
    },
  );

  it('stores nothing on a dry run', async () => {
    const { body } = await upload(trivyReport('2026-01-05', 'dry/app:1', [{ id: 'CVE-2099-0001' }]), {
      dryRun: '1',
    });
    expect(body).toMatchObject({ importId: null, dryRun: true, new: 1 });
    expect((await list('asset=dry/app&state=all')).total).toBe(0);
  });

  const whole = nessusReport('2026-01-05', [
    { fqdn: 'cut-a.example.com', items: [{ plugin: 1 }] },
    { fqdn: 'cut-b.example.com', items: [{ plugin: 1 }] },
  ]);
  it.each([
    ['a cut-off report', whole.slice(0, -80), 400, /^scan: line \d+.*cut off/],
    ['an empty file', '', 400, /^scan: .*empty/],
    ['a sign-in page', '<!DOCTYPE html><html><body>Sign in</body></html>', 400, /HTML/],
    ['a file over the limit', whole + ' '.repeat(2 ** 20), 413, /over 1 MB/],
    ['a file that unzips to over the limit', gzipSync(whole + ' '.repeat(2 ** 20)), 413, /^scan: /],
  ])('refuses %s and stores none of it', async (_name, content, status, message) => {
    const answer = await upload(content);
    expect(answer).toMatchObject({ status, body: { error: expect.stringMatching(message), field: 'file' } });
    expect((await list('q=cut-a&state=all')).total).toBe(0);
  });

  it('takes uploads at the same time without doubling a finding', async () => {
    const report = nessusReport('2026-01-05', [
      { fqdn: 'race.example.com', items: [{ plugin: 1 }, { plugin: 2 }] },
    ]);
    const answers = await Promise.all([1, 2, 3, 4].map(() => upload(report)));
    expect(answers.map(({ body }) => body.new).sort()).toEqual([0, 0, 0, 2]);
    expect((await list('asset=race.example.com')).total).toBe(2);
  });
});

describe('the list of findings', () => {
  beforeAll(() =>
    upload(
      nessusReport('2026-01-05', [
        {
          fqdn: 'list.example.com',
          ip: '198.51.100.7',
          items: [
            { plugin: 1, severity: 1, title: `Über 100% '; <b>` },
            { plugin: 2, severity: 4, solution: 'Patch it.' },
            { plugin: 3, severity: 0 },
            { plugin: 4, severity: 3, cves: ['CVE-2099-0400'] },
          ],
        },
      ]),
    ),
  );

  it.each([
    ['', ['2', '4', '1']],
    ['informational=1', ['2', '4', '1', '3']],
    ['state=all', ['2', '4', '1', '3']],
    ['state=fixed', []],
    ['band=attend', ['2']],
    ['q=cve-2099-0400', ['4']],
    [`q=${encodeURIComponent(`über % ';`)}`, ['1']],
    ['q=_', []],
    ['limit=1&offset=1', ['4']],
    ['limit=99999999999999', ['2', '4', '1']],
  ])('with "%s" gives rules %j', async (query, rules) => {
    expect((await list(`asset=198.51.100.7&${query}`)).findings.map(({ rule }) => rule)).toEqual(rules);
  });

  it('gives each finding its fix and deadline, and informational ones none', async () => {
    const { findings } = await list('asset=LIST.example.com&state=all');
    expect(findings[0]).toMatchObject({
      band: 'ATTEND',
      slaHours: 336,
      dueAt: '2026-01-19T00:00:00.000Z',
      fix: 'Patch it.',
    });
    expect(findings[3]).toMatchObject({ slaHours: null, dueAt: null, fixAvailable: false });
  });

  it.each(['state=done', 'band=HIGH', 'limit=0', 'offset=-1', 'q=a%00b', 'band=ACT&band=TRACK'])(
    'refuses %s',
    async (query) => {
      const { status, body } = await servers.local.get(`/api/findings?${query}`);
      expect([status, body.field]).toEqual([400, query.split('=')[0]]);
    },
  );
});

describe('new intelligence', () => {
  const only = async () => (await list('asset=intel/app')).findings[0];

  it('re-scores a finding after a sync by another process, even if only EPSS knows its CVE', async () => {
    await upload(trivyReport('2026-01-05', 'intel/app:1', [{ id: 'CVE-2099-0500' }]));
    expect((await only()).band).toBe('TRACK');
    await sync('epss.csv', epssCsv('2026-01-06', { 'CVE-2099-0500': 0.6 }));
    expect((await list('asset=intel/app&band=ATTEND')).total).toBe(1);
  });

  it('catches up with a sync made while the server was down', async () => {
    await servers.stop();
    await sync(
      'kev.json',
      JSON.stringify(kevCatalog([kevEntry({ id: 'CVE-2099-0500', dateAdded: '2026-01-07' })], '2026-01-07')),
    );
    servers = await serveTrisage(env, ['serve', 'local-app']);
    expect((await list('asset=intel/app&band=ACT')).findings).toMatchObject([
      { isKev: true, slaHours: 72, reasoning: expect.stringContaining('2026-01-07') },
    ]);
  });
});
