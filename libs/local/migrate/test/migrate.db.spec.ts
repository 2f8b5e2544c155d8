import { readProxySettings } from '@trisage/http-client';
import { AssetsModule } from '@trisage/local/assets';
import { CommentsModule } from '@trisage/local/comments';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { migrate } from '@trisage/local/migrate';
import { localServer } from '@trisage/local/server';
import {
  daysAgo,
  eventually,
  nessusReport,
  osvRecord,
  runTrisage,
  sbom,
  trivyReport,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { CASES, onOwnAssets } from './fixtures/scan-types';
import { KEY, standIn } from './fixtures/stand-in';

const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule, CommentsModule]));
const [tool, elsewhere] = [standIn(), standIn()];
const day = (ago) => daysAgo(ago).slice(0, 10);
const FIRST_SEEN = `${day(400)}T00:00:00.000Z`;

const run = (options = {}) =>
  migrate(app.platform, {
    tool: 'defectdojo',
    url: tool.url,
    key: KEY,
    proxies: readProxySettings({}),
    ...options,
  });
const states = async (asset) =>
  (await app.findings(asset)).map(({ rule, state }) => `${rule} ${state}`).sort();
const findingOf = async (asset, rule) => (await app.findings(asset)).find((one) => one.rule === rule);
const thread = async ({ id }) => (await app.get(`/api/findings/${id}/comments`)).comments;
const reasons = ({ notCarried }) => notCarried.map(({ what, why }) => `${what}: ${why}`);
const importCount = async () => (await app.get('/api/scanner/imports')).total;

function dojoHolds(
  product,
  scanType,
  findings,
  { typeName = scanType, updated = daysAgo(10), ...lists } = {},
) {
  const test = {
    id: 7,
    title: null,
    test_type: { name: typeName },
    engagement: { id: 3, name: 'main', product: { name: product } },
  };
  const usual = { test: 7, date: day(400), severity: 'High', active: true, related_fields: { test } };
  tool.data = {
    next: elsewhere.url,
    '/api/v2/tests/': [{ id: 7, scan_type: scanType, updated }],
    '/api/v2/findings/': findings.map((finding, at) => ({ id: at + 1, ...usual, ...finding })),
    ...lists,
  };
}

async function reimport(
  product,
  scanType,
  report,
  fields = { product_name: product, engagement_name: 'main' },
) {
  const { status, body } = await app.api.upload('/api/v2/reimport-scan/', 'scan', report, {
    scan_type: scanType,
    ...fields,
  });
  expect(status).toBe(201);
  return body.importId;
}

const trivyItem = (id, name, more = {}, target = 'app/package-lock.json', type = 'npm') => ({
  title: `${id} ${name} 1.0.0`,
  description: `A flaw\n**Target:** ${target}\n**Type:** ${type}\n**Fixed version:** 2.0.0\n\nText`,
  vulnerability_ids: [{ vulnerability_id: id }],
  component_name: name,
  component_version: '1.0.0',
  ...more,
});
const acceptedUntil = (end) => ({
  risk_accepted: true,
  accepted_risks: [
    { expiration_date: end, accepted_by: 'CISO', decision_details: 'Isolated.', created: daysAgo(30) },
  ],
});

describe('from DefectDojo', () => {
  it("brings Trivy's findings over once, and the next uploads keep and close them", async () => {
    const notes = [
      { entry: 'Only in tests.', author: { username: 'ana' }, date: daysAgo(90), private: false },
      { entry: 'Between us.', author: { username: 'ana' }, date: daysAgo(80), private: true },
    ];
    dojoHolds('Shop', 'Trivy Scan', [
      trivyItem('CVE-2099-0001', 'a', { false_p: true, is_mitigated: true, notes }),
      trivyItem('CVE-2099-0002', 'b', acceptedUntil(daysAgo(-200))),
      trivyItem('CVE-2099-0003', 'c', acceptedUntil(daysAgo(1))),
      trivyItem('CVE-2099-0004', 'musl', { is_mitigated: true }, 'acme/shop:1.0 (alpine 3.19.1)', 'alpine'),
      { title: 'License Detected in a - MIT' },
    ]);
    const dry = await run({ dryRun: true });
    expect(await importCount()).toBe(0);
    const result = await run();
    expect(dry).toEqual({ ...result, dryRun: true });
    expect(result).toMatchObject({
      scans: [{ scope: 'Shop / main / trivy', assets: ['acme/shop'], isAssetAssumed: false, new: 3 }],
      dismissed: 1,
      accepted: 1,
      notes: 1,
    });
    expect(reasons(result)).toEqual([
      expect.stringMatching(/finding 1: its private notes/),
      'Shop, finding 4: it is fixed',
      expect.stringMatching(/finding 5: a licence/),
      expect.stringMatching(/finding 3: its acceptance has expired/),
    ]);
    expect(elsewhere.asked).toEqual([]);
    const before = await app.findings('acme/shop');
    expect(await run()).toMatchObject({ scans: [{ new: 0, known: 3 }], dismissed: 0, accepted: 0, notes: 0 });
    expect([await app.findings('acme/shop'), await importCount()]).toEqual([before, 1]);

    const shown = [
      { id: 'CVE-2099-0001', name: 'a' },
      { id: 'CVE-2099-0002', name: 'b' },
    ];
    await reimport('Shop', 'Trivy Scan', trivyReport(daysAgo(20), 'acme/shop:0.9', shown));
    await reimport('Shop', 'Trivy Scan', trivyReport(daysAgo(5), 'acme/shop:1.1', []), {
      product_name: 'Shop',
      engagement_name: 'other',
    });
    expect(await states('acme/shop')).toContain('CVE-2099-0003 open');
    await reimport('Shop', 'Trivy Scan', trivyReport(daysAgo(4), 'acme/shop:1.1', shown));
    expect(await states('acme/shop')).toEqual([
      'CVE-2099-0001 dismissed',
      'CVE-2099-0002 accepted',
      'CVE-2099-0003 fixed',
    ]);
    const accepted = await findingOf('acme/shop', 'CVE-2099-0002');
    expect(accepted).toMatchObject({
      firstSeen: FIRST_SEEN,
      decision: { expiresAt: daysAgo(-200), reason: 'Accepted in DefectDojo: Isolated.' },
    });
    expect((await app.get(`/api/findings/${accepted.id}`)).breaches).toEqual([]);
    expect(await thread(await findingOf('acme/shop', 'CVE-2099-0001'))).toMatchObject([
      { author: 'ana (DefectDojo)', text: 'Only in tests.', createdAt: daysAgo(90) },
      { author: 'DefectDojo', text: 'A false positive in DefectDojo.' },
    ]);

    await app.post(`/api/findings/${accepted.id}`, { state: 'open' });
    await run();
    expect(await states('acme/shop')).toEqual([
      'CVE-2099-0001 dismissed',
      'CVE-2099-0002 open',
      'CVE-2099-0003 fixed',
    ]);
  });

  it('takes an asset and an id for the upload, and leaves open what is decided only in part', async () => {
    dojoHolds('Api', 'Trivy Scan', [
      trivyItem('CVE-2099-0011', 'a', { false_p: true }),
      trivyItem('CVE-2099-0011', 'a', { component_version: '1.5.0' }),
      trivyItem('CVE-2099-0012', 'b', { risk_accepted: true, accepted_risks: [] }),
    ]);
    expect((await run({ dryRun: true })).scans).toMatchObject([{ assets: ['Api'], isAssetAssumed: true }]);
    await expect(run({ assets: new Map([['Ap', 'x']]) })).rejects.toThrow('No scan is called');
    const result = await run({
      namedBy: 'engagement',
      assets: new Map([['DefectDojo engagement 3 / trivy', 'acme/api']]),
    });
    expect(reasons(result)).toEqual([
      expect.stringContaining('only part'),
      expect.stringContaining('ends in 90 days'),
    ]);
    expect(await states('acme/api')).toEqual(['CVE-2099-0011 open', 'CVE-2099-0012 accepted']);
    await reimport(
      'Api',
      'Trivy Scan',
      trivyReport(daysAgo(1), 'acme/api:2', [{ id: 'CVE-2099-0012', name: 'b' }]),
      { engagement: '3' },
    );
    expect(await states('acme/api')).toEqual(['CVE-2099-0011 fixed', 'CVE-2099-0012 accepted']);
  });

  it.each([
    ['after', 'one.example.com'],
    ['before', 'two.example.com'],
  ])(
    'recognises Nessus findings by their titles, with a first scan %s the migration',
    async (order, host) => {
      const on = (finding, endpoint, more) => ({
        finding,
        endpoint,
        date: day(390),
        mitigated: false,
        ...more,
      });
      dojoHolds(
        host,
        'Tenable Scan',
        [{ title: 'Weak Ciphers Supported' }, { title: 'Old Server' }, { title: 'Missing Patch' }],
        {
          '/api/v2/endpoints/': [
            { id: 1, host, port: 443, protocol: 'https' },
            { id: 2, host, port: null, protocol: 'tcp' },
            { id: 3, host: `gone.${host}`, port: 443, protocol: 'https' },
          ],
          '/api/v2/endpoint_status/': [
            on(1, 1, { false_positive: true }),
            on(1, 3, { mitigated: true }),
            on(2, 1),
            on(3, 2),
          ],
        },
      );
      const items = [{ plugin: 42873, title: 'Weak ciphers supported' }];
      const scan = (ago, more) =>
        reimport(
          host,
          'Tenable Scan',
          nessusReport(daysAgo(ago), [{ ip: '192.0.2.1', fqdn: host, items, ...more }]),
        );
      if (order === 'before') await scan(11);
      expect(reasons(await run())).toEqual([`${host}, finding 1 on gone.${host}: it is fixed`]);
      const { id } = (await app.findings(host)).find(({ state }) => state === 'dismissed');

      await app.api.delete(`/api/scanner/imports/${await scan(6)}`);
      await scan(5, { credentials: 'failed' });
      expect(await states(host)).toEqual([
        '42873 dismissed',
        'title:missing patch open',
        'title:old server fixed',
      ]);
      expect(await findingOf(host, '42873')).toMatchObject({
        id,
        firstSeen: FIRST_SEEN,
        keptOpenBecause: null,
      });
      await scan(4, { credentials: 'used', items: [] });
      expect(await states(host)).toEqual([
        '42873 fixed',
        'title:missing patch fixed',
        'title:old server fixed',
      ]);
    },
  );

  it("follows SARIF's hits to their new lines, in a category that DefectDojo did not keep", async () => {
    const hit = (rule, line, more) => ({
      title: 'Token abc123',
      vuln_id_from_tool: rule,
      file_path: 'src/db.js',
      line,
      ...more,
    });
    dojoHolds(
      'Billing',
      'SARIF',
      [hit('js/sqli', 10), hit('js/sqli', 90, { false_p: true }), hit('js/xss', 5)],
      { typeName: 'CodeQL Scan (SARIF)' },
    );
    await run();
    expect(JSON.stringify(await app.findings('Billing'))).not.toContain('abc123');
    const results = [13, 93].map((startLine) => ({
      ruleId: 'js/sqli',
      message: { text: 'A query is built from input.' },
      locations: [{ physicalLocation: { artifactLocation: { uri: 'src/db.js' }, region: { startLine } } }],
      partialFingerprints: { primaryLocationLineHash: `hash${startLine}:1` },
    }));
    const runs = [
      { tool: { driver: { name: 'CodeQL' } }, automationDetails: { id: '/language:javascript/' }, results },
    ];
    const importId = await reimport('Billing', 'SARIF', JSON.stringify({ version: '2.1.0', runs }));
    expect(await states('Billing')).toEqual(['js/sqli dismissed', 'js/sqli open', 'js/xss open']);
    expect((await findingOf('Billing', 'js/xss')).keptOpenBecause).toContain('from another tool');
    expect((await app.findings('Billing')).find(({ state }) => state === 'dismissed')).toMatchObject({
      line: 93,
      firstSeen: FIRST_SEEN,
    });
    await app.post(`/api/scanner/imports/${importId}/confirm`);
    expect(await states('Billing')).toContain('js/xss fixed');
  });

  it("meets Grype's and Semgrep's findings", async () => {
    const purl = 'pkg:maven/org.acme/core@1.0.0';
    dojoHolds('Jar', 'Anchore Grype', [
      {
        vuln_id_from_tool: 'CVE-2099-0021',
        component_name: 'core',
        description: `**Package URL:** ${purl}`,
        false_p: true,
      },
    ]);
    await run({ assets: new Map([['Jar / main / grype', 'acme/jar']]) });
    const matches = [
      {
        vulnerability: { id: 'CVE-2099-0021', severity: 'High' },
        artifact: { name: 'core', version: '1.0.0', purl },
      },
    ];
    const source = { type: 'image', target: { userInput: 'acme/jar:1' } };
    await reimport(
      'Jar',
      'Anchore Grype',
      JSON.stringify({ matches, source, descriptor: { name: 'grype' } }),
    );
    expect(await states('acme/jar')).toEqual(['CVE-2099-0021 dismissed']);

    dojoHolds('Py', 'Semgrep JSON Report', [
      { vuln_id_from_tool: 'py.eval', file_path: 'a.py', line: 3, false_p: true },
    ]);
    await run();
    const results = [
      {
        check_id: 'py.eval',
        path: 'a.py',
        start: { line: 4, col: 1 },
        extra: { severity: 'ERROR', message: 'Eval.' },
      },
    ];
    await reimport('Py', 'Semgrep JSON Report', JSON.stringify({ results, errors: [] }));
    expect(await app.findings('Py')).toMatchObject([{ state: 'dismissed', line: 4 }]);
  });

  const onEndpoints = (endpoints = [], finding = 1) => ({
    '/api/v2/endpoints/': endpoints.map((endpoint, id) => ({ id, ...endpoint })),
    '/api/v2/endpoint_status/': endpoints.map((_, endpoint) => ({ finding, endpoint })),
  });

  const UPLOADED_FIRST = /^(?:Qualys Scan|Burp|CycloneDX|SARIF)/;
  it.each(
    [
      ...CASES.map((one) => ['after', one]),
      ...CASES.filter(({ type }) => UPLOADED_FIRST.test(type)).map((one) => ['before', one]),
    ].map(([order, one], at) => [one.type, order, onOwnAssets(one, at)]),
  )('meets a finding of a %s that was made %s the migration (%#)', async (type, order, one) => {
    const { product, report, item, endpoints, typeName, asset, here } = one;
    const notes = [{ entry: 'Checked.' }];
    dojoHolds(product, type, [{ title: 'A Flaw', date: '2020-01-01', false_p: true, notes, ...item }], {
      typeName,
      updated: order === 'after' ? '2020-02-01T00:00:00Z' : '2099-01-01T00:00:00Z',
      ...onEndpoints(endpoints),
    });
    if (order === 'before') await reimport(product, type, report);
    const [{ name }] = (await run({ dryRun: true })).scans;
    const options = asset && order === 'after' ? { assets: new Map([[name, asset]]) } : {};
    expect(await run(options)).toMatchObject({ scans: [{ new: 1 }], dismissed: 1, notes: 1, notCarried: [] });
    if (order === 'after') await reimport(product, type, report);

    const held = await app.findings(here[0]);
    const carried = held.filter(({ firstSeen }) => firstSeen.startsWith('2020-01-01'));
    expect(carried).toMatchObject([{ location: here[1], state: 'dismissed', keptOpenBecause: null }]);
    const isSame = ({ location, rule }) => location === here[1] && rule === here[2];
    expect(held.filter((other) => other !== carried[0] && isSame(other))).toEqual([]);
    expect(await run(options)).toMatchObject({ scans: [{ new: 0 }], dismissed: 0, notes: 0 });
    expect(await app.findings(here[0])).toEqual(held);
  });

  it('gives no decision to one of two that may be it, and keeps it when the scan that met it is undone', async () => {
    const host = 'ports.example.com';
    const qid = (id) => ({ title: `QID-${id} | Check ${id}`, vuln_id_from_tool: id, false_p: true });
    dojoHolds('Ports', 'Qualys Scan', [qid('1'), qid('2'), qid('3')], {
      ...onEndpoints([{ host }]),
      '/api/v2/endpoint_status/': [1, 2, 3].map((finding) => ({ finding, endpoint: 0 })),
    });
    await run();
    const before = await app.findings(host);
    const rows = [
      [1, 80],
      [1, 443],
      [2, 443],
    ].map(([id, port]) => `192.0.2.9,${host},${id},Check ${id},Vuln,4,${port},tcp`);
    const importId = await reimport(
      'Ports',
      'Qualys Scan',
      ['IP,DNS,QID,Title,Type,Severity,Port,Protocol', ...rows].join('\n'),
    );
    expect(
      (await app.findings(host)).map(({ rule, location, state }) => `${rule} ${location} ${state}`).sort(),
    ).toEqual(['1  dismissed', '1 443/tcp open', '1 80/tcp open', '2 443/tcp dismissed', '3  dismissed']);
    expect((await findingOf(host, '3')).keptOpenBecause).toContain('from another tool');
    await app.api.delete(`/api/scanner/imports/${importId}`);
    const summary = (all) => all.map(({ id, location, state }) => `${id} ${location} ${state}`).sort();
    expect(summary(await app.findings(host))).toEqual(summary(before));
  });

  it('does not take a hit in another folder, at another line, for the one that was dismissed', async () => {
    const item = { vuln_id_from_tool: 'R1', file_path: 'a.js', line: 10, false_p: true };
    dojoHolds('Roots', 'SARIF', [item], { typeName: 'Lint Scan (SARIF)' });
    await run();
    const physicalLocation = { artifactLocation: { uri: 'lib/a.js' }, region: { startLine: 50 } };
    const results = [{ ruleId: 'R1', message: { text: 'A hit.' }, locations: [{ physicalLocation }] }];
    await reimport(
      'Roots',
      'SARIF',
      JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'Lint' } }, results }] }),
    );
    expect(await states('Roots')).toEqual(['R1 dismissed', 'R1 open']);
  });

  it('enters by hand what people typed and what no scan would meet, and no scan closes it', async () => {
    const typed = { title: 'Weak Reset', description: 'Any code works.', steps_to_reproduce: 'Send 0.' };
    const site = 'https://pen.example.com';
    dojoHolds(
      'Pen',
      null,
      [{ ...typed, endpoints: [9], ...acceptedUntil(daysAgo(-20)) }, typed, { ...typed, false_p: true }],
      {
        typeName: 'Pen Test',
        ...onEndpoints([{ protocol: 'https', host: 'pen.example.com', path: 'reset' }]),
      },
    );
    const dry = await run({ dryRun: true });
    expect(await run()).toEqual({ ...dry, dryRun: false });
    expect(dry).toMatchObject({
      scans: [{ name: 'Pen / Pen Test', isManual: true, new: 3 }],
      accepted: 1,
      dismissed: 1,
    });
    expect(await states('Pen')).toEqual(['Weak Reset dismissed', 'Weak Reset open']);
    const [{ id }] = await app.findings(site);
    expect(await app.get(`/api/findings/${id}`)).toMatchObject({
      location: '/reset',
      state: 'accepted',
      firstSeen: FIRST_SEEN,
      reports: [{ description: 'Any code works.', evidence: 'Send 0.' }],
      breaches: [],
    });
    await app.post(
      `/api/findings/${(await app.findings('Pen')).find(({ state }) => state === 'open').id}/close`,
      { reason: 'Retested.' },
    );
    expect(await run()).toMatchObject({ scans: [{ new: 0, known: 3 }], accepted: 0, dismissed: 0 });
    expect(await states('Pen')).toEqual(['Weak Reset dismissed', 'Weak Reset fixed']);

    dojoHolds('Leaks', 'Gitleaks Scan', [
      { title: 'Hard Coded', description: 'abc123', file_path: '.env', line: 2 },
    ]);
    await run();
    const [leak] = await app.findings('Leaks');
    expect(leak.location).toBe('.env:2');
    expect(JSON.stringify(await app.get(`/api/findings/${leak.id}`))).not.toContain('abc123');

    const description = 'URL: https://pen.example.com/a\n\nURL: https://pen.example.com/b';
    dojoHolds('Ext', 'Burp Scan', [{ title: 'First of Many', vuln_id_from_tool: '134217728', description }]);
    expect(reasons(await run())).toEqual([expect.stringContaining("Burp's extensions")]);

    dojoHolds('Pods', 'Trivy Operator Scan', [{ title: 'Plain' }, { title: 'Decided', false_p: true }]);
    expect(reasons(await run())).toEqual([
      expect.stringMatching(/1: .* this type$/),
      expect.stringContaining('by hand'),
    ]);
    await reimport('Pods', 'Trivy Scan', trivyReport(daysAgo(1), '.', []));
    expect(await states('Pods')).toEqual(['Decided dismissed']);
  });

  it('runs as a command for one product and a scope, and prints JSON', async () => {
    dojoHolds('Kiosk', 'Trivy Scan', [trivyItem('CVE-2099-0041', 'a'), trivyItem('CVE-2099-0042', 'b')]);
    const [, other] = tool.data['/api/v2/findings/'];
    other.related_fields = { test: { engagement: { name: 'main', product: { name: 'Other' } } } };
    const flags = [
      '--only',
      'Kiosk',
      '--scope',
      'trivy',
      '--asset',
      'Kiosk / main / trivy=acme/kiosk',
      '--json',
    ];
    const env = { ...app.database.env, TRISAGE_MIGRATE_KEY: KEY };
    const { stdout } = await runTrisage(['migrate', 'defectdojo', tool.url, ...flags], env);
    expect(JSON.parse(stdout)).toMatchObject({
      scans: [{ scope: 'trivy', assets: ['acme/kiosk'], new: 1 }],
      notCarried: [],
    });
    await app.import(trivyReport(daysAgo(1), 'acme/kiosk:2', []));
    expect(await states('acme/kiosk')).toEqual(['CVE-2099-0041 fixed']);
    await expect(run({ only: 'Kiosks' })).rejects.toThrow('nothing under the name "Kiosks"');
  });

  it('stores nothing if the key is refused, a page is missing or the server redirects elsewhere', async () => {
    const before = await importCount();
    dojoHolds('Cut', 'Trivy Scan', [trivyItem('CVE-2099-0031', 'a')]);
    const path = '/api/v2/findings/';
    const first = tool.data[path];
    await expect(run({ key: 'wrong' })).rejects.toThrow('it answered 401. Check the key.');
    tool.data[path] = (send, query) =>
      send(200, { count: 2, results: query.get('offset') === '0' ? first : [] });
    await expect(run()).rejects.toThrow('only 1 of 2');
    tool.data[path] = (send) => send(302, {}, { location: elsewhere.url + path });
    await expect(run()).rejects.toThrow('another server');
    expect([elsewhere.asked, await importCount()]).toEqual([[], before]);
  });
});

describe('from Dependency-Track', () => {
  const item = (name, analysis = {}) => ({
    component: { uuid: name, name, version: '1.0.0', purl: `pkg:gem/${name}@1.0.0` },
    vulnerability: { uuid: `of-${name}`, vulnId: `CVE-2099-100${name.length}`, severity: 'HIGH' },
    analysis: { isSuppressed: false, ...analysis },
    attribution: { attributedOn: Date.parse(FIRST_SEEN) },
  });
  const project = (uuid, version, ago, active = true) => ({
    uuid,
    name: 'Store',
    version,
    active,
    lastBomImport: Date.parse(daysAgo(ago)),
  });
  const analysis = {
    analysisJustification: 'CODE_NOT_REACHABLE',
    analysisDetails: 'Never called.',
    analysisComments: [{ comment: 'Checked.', commenter: 'bo', timestamp: Date.parse(daysAgo(50)) }],
  };
  beforeEach(() => {
    tool.data = {
      '/api/v1/project': [
        project('old', '1.0', 60),
        project('off', 'beta', 70, false),
        project('new', '1.1', 10),
      ],
      '/api/v1/finding/project/new': [
        item('a', { state: 'NOT_AFFECTED', isSuppressed: true }),
        item('bb', { state: 'IN_TRIAGE' }),
        item('ccc'),
        item('dddd', { state: 'RESOLVED' }),
      ],
      '/api/v1/analysis': (send, query) => (query.get('component') === 'a' ? send(200, analysis) : send(404)),
    };
  });

  it('keeps its findings until an SBOM is matched with their advisories', async () => {
    const result = await run({ tool: 'dependency-track' });
    expect(result).toMatchObject({ scans: [{ name: 'Store 1.1', new: 3 }], dismissed: 1, notes: 1 });
    expect(reasons(result)).toEqual([
      'Store beta: the project is inactive',
      'Store 1.0: a version that was uploaded later replaces it',
      'Store 1.1, CVE-2099-1004 in dddd: it is fixed',
    ]);
    const upload = async (names) => {
      const bom = Buffer.from(
        sbom(
          'store-api',
          names.map((name) => `pkg:gem/${name}@1.0.0`),
        ),
      ).toString('base64');
      await app.post('/api/v1/bom', { bom, projectName: 'Store', projectVersion: '1.2' });
    };
    await upload(['a', 'bb']);
    expect(await states('Store')).toEqual([
      'CVE-2099-1001 dismissed',
      'CVE-2099-1002 open',
      'CVE-2099-1003 open',
    ]);

    const advisory = (name) =>
      osvRecord({
        id: `GHSA-2222-3333-444${name.length + 1}`,
        aliases: [`CVE-2099-100${name.length}`],
        affects: [['RubyGems', name, '2.0.0']],
      });
    await app.sync({ 'osv.json': ['a', 'bb'].map(advisory) });
    await eventually(async () =>
      expect(await states('Store')).toEqual([
        'CVE-2099-1003 fixed',
        'GHSA-2222-3333-4442 dismissed',
        'GHSA-2222-3333-4443 open',
      ]),
    );
    const dismissed = await findingOf('Store', 'GHSA-2222-3333-4442');
    expect(dismissed).toMatchObject({
      firstSeen: FIRST_SEEN,
      decision: {
        reason: 'Not affected in Dependency-Track: Never called.',
        justification: 'vulnerable_code_not_in_execute_path',
      },
    });
    expect((await thread(dismissed))[0]).toMatchObject({
      author: 'bo (Dependency-Track)',
      createdAt: daysAgo(50),
    });
    await upload(['a']);
    expect(await states('Store')).toContain('GHSA-2222-3333-4443 fixed');
    expect(await run({ tool: 'dependency-track' })).toMatchObject({
      scans: [{ new: 0 }],
      dismissed: 0,
      notes: 0,
    });
  });

  it('runs as a command, with the key from the environment', async () => {
    tool.data['/api/v1/project'] = [{ ...project('new', '2.0', 1), name: 'Till' }];
    const args = ['migrate', 'dependency-track', tool.url];
    const { code, stdout } = await runTrisage(args, { ...app.database.env, TRISAGE_MIGRATE_KEY: KEY });
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining('Brought over 3 findings, 1 dismissal, 0 acceptances, 1 note.'),
    ]);
    expect(stdout).toContain('because it is fixed: 1\n  Till 2.0, CVE-2099-1004 in dddd');
    expect(await states('Till')).toContain('CVE-2099-1001 dismissed');
  });
});
