import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { daysAgo, nessusReport, trivyReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]));

const ITEMS = [{ plugin: 1 }];
const scan = (days, ...hosts) =>
  app.import(
    nessusReport(
      daysAgo(days),
      hosts.map((host) => ({ items: ITEMS, ...host })),
    ),
  );
const names = async (query) => (await app.assets(query)).map(({ name }) => name).sort();
const one = async (query) => {
  const assets = await app.assets(query);
  expect(assets).toHaveLength(1);
  return assets[0];
};
const inventory = (content, fields) => app.api.upload('/api/assets/import', 'inventory', content, fields);

describe('names that look the same', () => {
  const total = async (path, query) => (await app.get(`${path}?${new URLSearchParams(query)}`)).total;

  it('are one owner, tag and host', async () => {
    await inventory('host,owner,tags\nalike-1.test,E\u0301quipe\u00a0web,pci\u200b  zone\nalike-2.test,,\n');
    await inventory('host,ip\nalike-1\u200b.test,\u200e192.0.2.240\n');
    const { id } = await one('alike-2.test');
    await app.post(`/api/assets/${id}`, { owner: '\u00c9quipe \u2009web', tags: ['PCI\u202fzone'] });
    const settings = { owner: '\u00c9quipe web', tags: ['pci zone'] };
    expect(await app.assets('alike-')).toMatchObject([settings, settings]);
    expect(await total('/api/assets', { owner: 'E\u0301quipe\u3000web', tag: 'pci\u00a0zone' })).toBe(2);
  });

  it('are one asset, scope and assignee, while a reason stays as it was typed', async () => {
    const report = (days, flaws) => trivyReport(daysAgo(days), 'alike:1', flaws);
    const flaws = [
      { id: 'CVE-2099-0001', name: 'a' },
      { id: 'CVE-2099-0002', name: 'b' },
    ];
    await app.import(report(9, flaws), { asset: 'Corner\u00a0shop', scope: 'nightly\u00a0run' });
    await app.import(report(8, flaws.slice(1)), { asset: 'Corner shop', scope: 'nightly  run' });
    const findings = await app.findings('corner\u2009shop');
    expect(findings.map(({ state }) => state).sort()).toEqual(['fixed', 'open']);

    const { id } = findings.find(({ state }) => state === 'open');
    await app.post(`/api/findings/${id}`, {
      assignee: 'Ada\u00a0L',
      state: 'dismissed',
      reason: 'a\u00a0 b',
    });
    expect(await total('/api/findings', { owner: 'ada l', state: 'all' })).toBe(1);
    expect((await app.get(`/api/findings/${id}`)).decision.reason).toBe('a\u00a0 b');
  });
});

describe('matching', () => {
  it('follows a host from an address to a name, and to a new address', async () => {
    await scan(9, { ip: '192.0.2.1' });
    await scan(8, { ip: '192.0.2.1', fqdn: 'Moved.test' });
    await scan(7, { ip: '192.0.2.101', fqdn: 'moved.test' });
    expect(await one('moved.test')).toMatchObject({
      name: 'moved.test',
      addresses: ['192.0.2.1', '192.0.2.101'],
    });
    expect(await app.findings('moved.test')).toMatchObject([{ asset: 'moved.test', firstSeen: daysAgo(9) }]);
  });

  it('keeps different names on a reused address apart, and gives the bare address to the latest', async () => {
    await scan(9, { ip: '198.51.100.2', fqdn: 'before.test' });
    expect(await scan(8, { ip: '198.51.100.2', fqdn: 'after.test', items: [{ plugin: 2 }] })).toMatchObject({
      fixed: 0,
    });
    expect(await names('198.51.100.2')).toEqual(['after.test', 'before.test']);
    await scan(7, { ip: '198.51.100.2', items: [] });
    expect([(await one('before.test')).openFindings, (await one('after.test')).openFindings]).toEqual([1, 0]);
  });

  it('names a nameless report by the asset option, else by its file with a warning', async () => {
    const report = trivyReport(daysAgo(9), '.', [{ id: 'CVE-2099-0001' }]);
    expect((await app.import(report, { asset: 'checkout' })).warnings).toEqual([]);
    expect((await app.import(report, { filename: 'fs.json' })).warnings).toEqual([
      expect.stringContaining('"fs.json"'),
    ]);
    expect([await names('checkout'), await names('fs.json')]).toEqual([['checkout'], ['fs.json']]);
  });
});

describe('settings', () => {
  it('re-scores the findings when the context changes, and again when it is cleared', async () => {
    await scan(9, { fqdn: 'context.test' });
    const [baseline] = await app.findings('context.test');
    const path = `/api/assets/${baseline.assetId}`;
    await app.post(path, { owner: 'Shop', context: { internet_facing: true } });
    expect((await app.post(path, { context: { asset_criticality: 'CRITICAL' } })).context).toEqual({
      internet_facing: true,
      asset_criticality: 'critical',
    });
    const [raised] = await app.findings('context.test');
    expect(raised.score - baseline.score).toBe(raised.layers.exposure + raised.layers.business);
    expect((await app.get(`/api/findings?owner=shop&band=${raised.band}`)).findings).toMatchObject([
      { id: baseline.id, assignee: 'Shop' },
    ]);
    expect(raised.band).not.toBe(baseline.band);

    await app.post(path, { context: { internet_facing: null, asset_criticality: null } });
    expect((await app.findings('context.test'))[0].score).toBe(baseline.score);
  });

  it.each([
    [{ context: { asset_criticality: 'huge' } }, 'context.asset_criticality'],
    [{ context: { colour: 'red' } }, 'context.colour'],
    [{ context: [] }, 'context'],
    [{ tags: [1] }, 'tags'],
  ])('refuses %j, naming %s', async (body, field) => {
    expect(await app.api.post('/api/assets/1', body)).toMatchObject({ status: 400, body: { field } });
  });

  it(
    'gives new assets to the first owner rule that they meet',
    app.isolated(async () => {
      await scan(9, { ip: '203.0.113.1', fqdn: 'early.rules.test' });
      const rules = [
        { name: 'db-*.rules.test', owner: 'Data', context: { data_classification: 'restricted' } },
        { cidr: '203.0.113.0/24', os: 'windows', owner: 'Desktop', tags: ['office'] },
        { cidr: '203.0.113.0/24', owner: 'Network' },
      ];
      await app.post('/api/assets/owner-rules', { rules });
      await scan(
        8,
        { ip: '203.0.113.2', fqdn: 'db-1.rules.test', os: 'Windows' },
        { ip: '203.0.113.3', fqdn: 'pc.rules.test', os: 'Microsoft Windows 11' },
        { ip: '203.0.114.4', fqdn: 'far.rules.test' },
      );
      const owners = async () =>
        Object.fromEntries(
          (await app.assets('rules.test')).map(({ name, owner }) => [name.split('.')[0], owner]),
        );
      expect(await owners()).toEqual({ 'db-1': 'Data', pc: 'Desktop', far: null, early: null });
      expect(await app.findings('db-1.rules.test')).toMatchObject([
        { assignee: 'Data', layers: { business: expect.any(Number) } },
      ]);

      expect(await app.post('/api/assets/owner-rules', { rules, applyToExisting: true })).toMatchObject({
        assetsChanged: 1,
      });
      expect((await owners()).early).toBe('Network');
      expect((await app.api.post('/api/assets/owner-rules', { rules: [{ cidr: '10/8' }] })).body.field).toBe(
        'rules[0].cidr',
      );
      expect((await app.get('/api/assets/owner-rules')).total).toBe(3);
    }),
  );
});

describe('an inventory', () => {
  const SETTINGS = {
    owner: 'Zoë',
    tags: ['pci', 'prod'],
    context: { internet_facing: true, asset_criticality: 'high' },
  };

  it.each([
    [
      'CSV',
      (host) => `host,owner,tags,internet_facing,asset_criticality\n${host},Zoë,"PCI, prod",yes,High\n`,
    ],
    [
      'Excel',
      (host) =>
        Buffer.from(
          `\ufeffAssets 2026;;\r\n\r\nCriticality;Host Name;Owner;Tags;Internet facing\r\nhigh;${host};Zoë;pci|prod;TRUE\r\n`,
          'utf16le',
        ),
    ],
    ['JSON', (host) => JSON.stringify([{ host, ...SETTINGS }])],
    ['wrapped-JSON', (host) => JSON.stringify({ assets: [{ host, ...SETTINGS }] })],
  ])('as %s sets up an asset before its first scan', async (name, contentFor) => {
    const host = `${name.toLowerCase()}.${name.length}.inventory.test`;
    expect((await inventory(contentFor(host))).body).toMatchObject({
      format: 'inventory',
      assets: 1,
      warnings: [],
    });
    expect(await one(host)).toMatchObject({ ...SETTINGS, lastScanAt: null, riskScore: null });
    await scan(9, { fqdn: host });
    expect(await one(host)).toMatchObject({ ...SETTINGS, openFindings: 1 });
  });

  it('finds hosts by address and images by repository, and re-scores them', async () => {
    await scan(9, { ip: '192.0.2.200', fqdn: 'listed.test' });
    await app.import(trivyReport(daysAgo(9), 'nginx:1', [{ id: 'CVE-2099-0001' }]));
    await inventory('host,internet_facing\n192.0.2.200,true\nnginx,true\n');
    for (const name of ['listed.test', 'nginx']) {
      expect((await one(name)).context).toEqual({ internet_facing: true });
      expect((await app.findings(name))[0].layers.exposure).toBeGreaterThan(0);
    }
  });

  const undo = async (at = 0) =>
    app.api.delete(
      `/api/assets/inventories/${(await app.get('/api/assets/inventories')).inventories[at].id}`,
    );

  it('previews what it matches, makes and overwrites, and is undone but for later edits', async () => {
    await scan(9, { fqdn: 'demo14.undone.test' }, { fqdn: 'other.undone.test' });
    await app.post(`/api/assets/${(await one('demo14')).id}`, { owner: 'Web', tags: ['prod'] });
    const before = await app.assets('undone.test');
    const file =
      'host,owner,tags,internet_facing\ndemo14,Ops,pci,yes\nfresh.undone.test,Ops,,\nother.undone.test,,,\n';

    expect((await inventory(file, { dryRun: '1' })).body.inventory).toMatchObject({
      created: 1,
      updated: 1,
      overwritten: 1,
      unchanged: 1,
      assets: [
        {
          name: 'demo14.undone.test',
          listedAs: 'demo14',
          effect: 'overwritten',
          changes: [
            { field: 'owner', from: 'Web', to: 'Ops', overwrites: true },
            { field: 'tags', from: 'prod', to: 'pci', overwrites: true },
            { field: 'internet_facing', from: null, to: 'true', overwrites: false },
          ],
        },
        { name: 'fresh.undone.test', effect: 'created' },
        { name: 'other.undone.test', effect: 'unchanged' },
      ],
    });
    expect(await app.assets('undone.test')).toEqual(before);

    await inventory(file);
    expect(await one('demo14')).toMatchObject({ owner: 'Ops', tags: ['pci'] });
    expect((await undo()).body).toMatchObject({ created: 1, updated: 1 });
    expect(await app.assets('undone.test')).toEqual(before);

    await inventory(file, { keepTags: '1' });
    const { id, tags } = await one('demo14');
    expect(tags).toEqual(['pci', 'prod']);
    await app.post(`/api/assets/${id}`, { owner: 'Shop', addTags: ['dmz'] });
    await app.post(`/api/assets/${(await one('fresh.undone')).id}`, { owner: 'Lab' });
    await inventory('host,owner\nother.undone.test,Later\n');
    expect(await undo(1)).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining('later inventory') },
    });
    await undo();
    await undo();
    const { owner, context, ...rest } = await one('demo14');
    expect([owner, context, rest.tags]).toEqual(['Shop', {}, ['dmz', 'prod']]);
    expect((await one('fresh.undone')).owner).toBe('Lab');
  });

  it('gives back, when undone, the time that its context took from a deadline', async () => {
    await scan(0, { fqdn: 'hurried.test', items: [{ plugin: 1, severity: 3 }] });
    const [{ band, dueAt }] = await app.findings('hurried.test');
    await inventory(
      'host,internet_facing,asset_criticality,business_impact\nhurried.test,yes,critical,critical\n',
    );
    expect((await app.findings('hurried.test'))[0].dueAt < dueAt).toBe(true);
    await undo();
    expect(await app.findings('hurried.test')).toMatchObject([{ band, dueAt }]);
  });

  it('leaves out a short name that several hosts have, and keeps apart one at another address', async () => {
    await scan(
      9,
      { fqdn: 'twin.a.test' },
      { fqdn: 'twin.b.test' },
      { fqdn: 'moved.a.test', ip: '192.0.2.210' },
    );
    expect((await inventory('host,ip,owner\ntwin,,Ops\nmoved,192.0.2.211,Ops\n')).body).toMatchObject({
      inventory: { created: 1, updated: 0, assets: [{ name: 'moved' }] },
      warnings: [expect.stringContaining('several hosts have that short name: twin.')],
    });
    expect(await app.assets('twin')).toMatchObject([{ owner: null }, { owner: null }]);
  });

  it('is refused whole for one bad value, with its line', async () => {
    const answer = await inventory('host,asset_criticality\ngood.refused.test,low\nbad.refused.test,vital\n');
    expect(answer).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(/line 3: asset_criticality must be/) },
    });
    expect(await app.assets('refused.test')).toEqual([]);
  });
});

it('merges two assets without closing, doubling or forgetting anything', async () => {
  const report = (days) => [
    days,
    { ip: '192.0.2.31', items: [{ plugin: 1 }, { plugin: 2 }] },
    { ip: '192.0.2.32', items: [{ plugin: 2 }, { plugin: 3 }] },
  ];
  await scan(...report(9));
  const [kept, other] = [await one('192.0.2.31'), await one('192.0.2.32')];
  await app.post(`/api/findings/${(await app.findings('192.0.2.32'))[0].id}`, {
    state: 'dismissed',
    reason: 'Known.',
  });
  await app.post(`/api/assets/${other.id}`, { owner: 'Network' });

  expect(await app.post(`/api/assets/${other.id}/merge`, { into: kept.id })).toMatchObject({
    owner: 'Network',
    addresses: ['192.0.2.31', '192.0.2.32'],
  });
  expect(await scan(...report(8))).toMatchObject({ assets: 1, new: 0, fixed: 0, unchanged: 3 });
  expect((await app.findings('192.0.2.32')).map(({ rule, state }) => [rule, state])).toEqual([
    ['1', 'open'],
    ['2', 'dismissed'],
    ['3', 'open'],
  ]);
  expect((await app.api.get(`/api/assets/${other.id}`)).status).toBe(404);
});

it('leaves it to the next scan to close what only one half of a merged asset showed', async () => {
  await scan(9, { ip: '192.0.2.41', items: [{ plugin: 1 }, { plugin: 2 }] });
  await scan(8, { ip: '192.0.2.41', items: [{ plugin: 1 }] });
  await scan(7, { ip: '192.0.2.42', items: [{ plugin: 3 }] });
  await app.post(`/api/assets/${(await one('192.0.2.42')).id}/merge`, { into: (await one('192.0.2.41')).id });
  const states = async () => (await app.findings('192.0.2.41')).map(({ state }) => state);
  expect(await states()).toEqual(['open', 'fixed', 'open']);
  await scan(6, { ip: '192.0.2.42', items: [{ plugin: 3 }] });
  expect(await states()).toEqual(['fixed', 'fixed', 'open']);
});

it('retires an asset without counting a fix, and brings back what is seen again', async () => {
  await scan(9, { fqdn: 'retired.test', items: [{ plugin: 1 }, { plugin: 2 }] });
  const states = async () => (await app.findings('retired.test')).map(({ state }) => state);
  expect(await app.post(`/api/assets/${(await one('retired.test')).id}/retire`)).toMatchObject({
    retired: true,
    openFindings: 0,
  });
  expect((await app.get('/api/assets?q=retired.test')).total).toBe(0);
  await scan(10, { fqdn: 'retired.test' });
  await scan(8, { fqdn: 'retired.test', dead: true, items: [] });
  expect([await states(), (await one('retired.test')).retired]).toEqual([['retired', 'retired'], true]);

  expect(await scan(0, { fqdn: 'retired.test' })).toMatchObject({ new: 0, reopened: 1 });
  expect([await states(), (await one('retired.test')).retired]).toEqual([['open', 'retired'], false]);
  expect((await app.get('/api/changes?asset=retired.test')).counts).toMatchObject({ fixed: 0, reopened: 1 });
});
