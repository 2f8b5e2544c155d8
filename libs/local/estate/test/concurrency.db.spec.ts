import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { Clock } from '@trisage/server/platform';
import { daysAgo, nessusReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import fc from 'fast-check';
import { setTimeout as delay } from 'node:timers/promises';

// Every step uses up a turn, however fast the machine is.
const clock = Object.assign(new Clock(), {
  now: () => new Date(daysAgo(0)),
  elapsedMs: () => performance.now() * 1e6,
});
const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]), { clock });

const [HOSTS, RULES] = [54, 16];
const range = (length) => Array.from({ length }, (_, at) => at);
/** Each network's hosts in a week. Rules 0 and 1 stay, so that an edit always finds its finding open. */
const reportOf = (network, week) =>
  nessusReport(
    daysAgo(40 - week * 7),
    range(HOSTS).map((host) => ({
      fqdn: `h${host}-${network}.test`,
      credentials: 'used',
      items: range(RULES)
        .filter((rule) => rule < 2 || (rule * 7 + host + week * 3) % 4 !== 0)
        .map((rule) => ({ plugin: 100 + rule, severity: 1 + (rule % 4), cves: [`CVE-2024-10${10 + rule}`] })),
    })),
  );
const rows = (text) => app.platform.database.query(text);

/** Without the ids that a change draws as it goes. */
async function storedState() {
  return {
    findings: await rows(
      `SELECT asset_name, rule, state, score, band, due_at, assigned_to, decided, has_ticket, periods FROM finding ORDER BY 1, 2`,
    ),
    assets: await rows('SELECT name, owner, tags, context, latest_scans FROM asset ORDER BY 1'),
    changes: await rows(
      `SELECT asset_name, rule, c.type, c.scan_time FROM finding_change c JOIN finding f ON f.id = c.finding_id ORDER BY 1, 2, 3, 4`,
    ),
    tallies: await rows(
      'SELECT measure, subject, band, severity, amount FROM finding_tally WHERE amount <> 0 ORDER BY 1, 2, 3, 4',
    ),
    leftOver: await rows('SELECT (SELECT count(*) FROM finding_row) - count(*) AS rows FROM finding'),
  };
}

let undoable, editable;
beforeAll(async () => {
  for (const network of ['a', 'b']) await app.import(reportOf(network, 0));
  undoable = [await app.import(reportOf('a', 1)), await app.import(reportOf('b', 1))].map(
    ({ importId }) => importId,
  );
  editable = await rows(
    `SELECT id, asset_id AS "assetId" FROM finding WHERE rule IN ('100', '101') ORDER BY id`,
  );
});

/** `name` is what the audit log calls it, which tells the order of the commits. */
function operationsOf(seed) {
  const upload = (network, week) => ({
    name: `import.create ${network}${week}`,
    run: (server) => server.import(reportOf(network, week), { filename: `${network}${week}` }),
  });
  const undo = {
    name: 'import.delete',
    run: (server) => server.api.delete(`/api/scanner/imports/${undoable[seed % 2]}`),
  };
  const policies = {
    name: 'sla_policies.update',
    run: (server) => server.post('/api/config/sla-policies', { policies: [{ policy: 'bod-26-04' }] }),
  };
  const ownerRules = {
    name: 'owner_rules.update',
    run: (server) =>
      server.post('/api/assets/owner-rules', {
        rules: [{ name: '*-a.test', owner: 'A', tags: ['a'] }],
        applyToExisting: true,
      }),
  };
  const all = [upload('a', 2), upload('b', 2), upload('b', 3), undo, policies, ownerRules];
  const long = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed, numRuns: 1 })[0];
  const anyEdit = fc.tuple(fc.nat(editable.length - 1), fc.nat(2));
  const edits = fc.sample(fc.noBias(anyEdit), { seed, numRuns: 24 }).map(([at, kind], n) => {
    const { id, assetId } = editable[at];
    const [path, body] = [
      [`findings/${id}`, { assignee: `edit-${n}.`, ticket: 'SEC-1' }],
      [`findings/${id}`, { state: 'dismissed', reason: `edit-${n}.` }],
      [`assets/${assetId}`, { owner: `edit-${n}.`, context: { internet_facing: true } }],
    ][kind];
    return { name: `edit-${n}.`, run: (server) => server.post(`/api/${path}`, body) };
  });
  return { long, edits };
}

it('ends as if imports, undos and edits on two replicas had been made one by one', async () => {
  const { long, edits } = operationsOf(1);
  let [concurrent, order, overtaken] = [null, [], 0];
  await app.isolated(async () => {
    const servers = [app, await app.replica()];
    const [{ last }] = await rows('SELECT max(id) AS last FROM audit_entry');
    const running = Promise.all(long.map(({ run }, at) => run(servers[at % 2])));
    for (const [at, { run }] of edits.entries()) {
      await run(servers[at % 2]);
      if ((await app.get('/api/progress')).tasks.some(({ done }) => done > 0)) overtaken++;
      await delay(10);
    }
    await running;
    await servers[1].close();
    concurrent = await storedState();
    const log = await rows(
      `SELECT action || ' ' || subject || ' ' || audit_entry::text AS text FROM audit_entry WHERE id > ${last} ORDER BY id`,
    );
    // An entry also quotes the earlier edit that it replaced.
    order = log.map(({ text }) => [...long, ...edits].findLast(({ name }) => text.includes(name)));
  })();
  expect([order.length, overtaken > 0]).toEqual([long.length + edits.length, true]);

  await app.isolated(async () => {
    for (const { run } of order) await run(app);
    expect(concurrent).toEqual(await storedState());
  })();
});
