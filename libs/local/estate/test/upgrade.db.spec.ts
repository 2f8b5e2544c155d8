import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { restore } from '@trisage/server/backup';
import { Clock } from '@trisage/server/platform';
import { eventually, scenario } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

// tools/make-upgrade-fixture.sh had the release write these, on the day before this clock's.
const fixture = (path) => join(__dirname, 'fixtures', path);
const linesOf = (path) => readFileSync(fixture(path), 'utf8').trim().split('\n');
const released = linesOf('upgrade/0.1.0.ndjson').map((line) => JSON.parse(line));
const UPGRADED_AT = '2026-12-27T12:00:00.000Z';

let now = Date.parse(UPGRADED_AT);
const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]), {
  settings: { TRISAGE_SECRET_KEY: 'the key of the fixtures' },
  clock: Object.assign(new Clock(), { now: () => new Date(now++) }),
});
const { api } = app;
const step = scenario();

beforeAll(async () => {
  await app.restart(() => restore(app.platform, fixture('upgrade/0.1.0.backup'), { force: true }));
  await eventually(async () =>
    expect(await app.platform.database.query('SELECT FROM finding WHERE tris_version IS NULL')).toEqual([]),
  );
});

const findings = async () =>
  (await api.get('/api/findings?state=all&limit=1000')).body.findings.sort((a, b) => a.id - b.id);
const changesSinceUpgrade = async () =>
  (await api.get(`/api/changes?limit=1000&since=${UPGRADED_AT}`)).body.changes;
async function upload(line) {
  const [path, query] = line.split(' ');
  const options = Object.fromEntries(new URLSearchParams(query));
  return (await api.upload('/api/scanner/import', basename(path), readFileSync(fixture(path)), options)).body;
}

step('scores stored findings by the new formula, with no alert and no deadline in the past', async () => {
  const all = await findings();
  expect(all.filter(({ asset }) => asset === 'db1').map(({ band }) => band)).toEqual([
    'ATTEND',
    'ATTEND',
    'ACT',
    'ATTEND',
    'MONITOR',
    'MONITOR',
    'MONITOR',
  ]);
  for (const [at, { dueAt }] of all.entries())
    if (dueAt !== released[at].dueAt)
      expect([dueAt > UPGRADED_AT, dueAt < released[at].dueAt]).toEqual([true, true]);
  expect(await changesSinceUpgrade()).toMatchObject([
    { type: 'rescored', reason: expect.stringMatching(/^TRIS 2\.0 raised its score from 70 to 95/) },
  ]);
});

step('reads the full evidence at the next scan, again with no alert', async () => {
  const report = readFileSync(fixture('cases/inversions.nessus'), 'utf8').replace(
    '<cvss_base_score>7.5',
    '<default_account>true</default_account>$&',
  );
  const { body } = await api.upload('/api/scanner/import', 'again.nessus', report);
  expect((await findings())[0]).toMatchObject({ band: 'ACT', detection: { method: 'exploited' } });
  expect((await changesSinceUpgrade()).map(({ type }) => type)).toEqual(['rescored', 'rescored']);
  await api.send(`/api/scanner/imports/${body.id}`, { method: 'DELETE' });
});

step(
  'fixes nothing, duplicates nothing and keeps all that was decided when the same reports come again',
  async () => {
    const kept = ({ id, asset, rule, state, dueAt, decision }) => ({
      id,
      asset,
      rule,
      state,
      dueAt,
      decision,
    });
    const before = await findings();
    const results = [];
    for (const line of linesOf('upgrade/uploads.txt')) results.push(await upload(line));
    expect(results.filter(({ fixed }) => fixed !== 0)).toEqual([]);

    const after = await findings();
    const wasFixed = (finding) => released.find(({ id }) => id === finding.id)?.state === 'fixed';
    expect(
      after
        .slice(0, before.length)
        .filter((one) => !wasFixed(one))
        .map(kept),
    ).toEqual(before.filter((one) => !wasFixed(one)).map(kept));
    expect(before.map(({ decision }) => decision)).toEqual(released.map(({ decision }) => decision));
    // The release had closed these from a report of another line, and had taken two files for one.
    expect(after.filter(wasFixed).map(({ state }) => state)).toEqual(Array(7).fill('open'));
    expect(after.slice(before.length)).toMatchObject([{ location: 'billing/src/index.js', state: 'open' }]);

    for (const line of linesOf('upgrade/uploads.txt'))
      expect(await upload(line)).toMatchObject({ new: 0, fixed: 0, reopened: 0 });
  },
);

step('goes on closing and deciding by the new rules', async () => {
  const changed = async (path, change, options) => {
    const report = JSON.parse(readFileSync(fixture(path), 'utf8'));
    change(report);
    return (await api.upload('/api/scanner/import', 'later', JSON.stringify(report), options)).body;
  };
  const clean = (report) => {
    report.CreatedAt = UPGRADED_AT;
    for (const result of report.Results) result.Vulnerabilities = [];
  };
  expect(await changed('cases/trivy-variant-2-alpine.json', clean)).toMatchObject({ fixed: 1 });
  expect(await changed('cases/trivy-agent-folder-2-billing.json', clean)).toMatchObject({ fixed: 0 });

  const withThirdHit = ({ runs: [{ results }] }) => {
    results.push(structuredClone(results[0]));
    results[2].locations[0].physicalLocation.region.startLine = 600;
  };
  expect(await changed('cases/sqli.sarif', withThirdHit, { asset: 'repo' })).toMatchObject({
    new: 1,
    fixed: 0,
  });
  expect((await findings()).filter(({ asset }) => asset === 'repo')).toMatchObject([
    { state: 'dismissed' },
    { state: 'open', line: 600 },
  ]);
});
