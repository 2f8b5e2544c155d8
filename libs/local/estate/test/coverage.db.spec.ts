import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { daysAgo, grypeReport, nessusReport, trivyReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]));

const json = JSON.stringify;
const edited = (report, change) => json({ ...JSON.parse(report), ...change(JSON.parse(report)) });
const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));
const cve = (number) => `CVE-2099-${1000 + number}`;
const states = async (asset) => (await app.findings(asset)).map(({ state }) => state);

/** Two high findings, and five low ones that a filter would hide. */
const RATED = numbered(7, (id) => ({ id, isHigh: id <= 2 }));
const byRating = (write) => ({
  before: (at) => write(at, RATED),
  partial: (at) => write(at, RATED.slice(0, 2)),
  full: (at) => write(at, RATED.slice(6)),
  kept: 5,
  fixed: 6,
});
const both = (write) => ({
  before: (at) => write(at, [1, 2]),
  full: (at) => write(at, [1]),
  kept: 1,
  fixed: 1,
});

const openvas = (at, ids, term = 'rows=-1', names = ['ov.test']) =>
  `<report><filters><term>${term}</term></filters><scan_start>${at}</scan_start><results>${names
    .flatMap((name) =>
      ids.map(
        (id) =>
          `<result><host>192.0.2.2<hostname>${name}</hostname></host><port>443/tcp</port><nvt oid="${id}"><name>Check</name></nvt><threat>${id === 1 ? 'High' : 'Low'}</threat></result>`,
      ),
    )
    .join(
      '',
    )}</results><host><ip>192.0.2.2</ip><detail><name>hostname</name><value>edge.test</value></detail></host></report>`;
const qualys = (at, ids, levels = '1-5', name = '') =>
  `<HOST_LIST_VM_DETECTION_OUTPUT><REQUEST><PARAM_LIST><PARAM><KEY>severities</KEY><VALUE>${levels}</VALUE></PARAM></PARAM_LIST></REQUEST><RESPONSE><HOST_LIST><HOST><IP>192.0.2.3</IP><DNS>qualys.test</DNS><LAST_SCAN_DATETIME>${at}</LAST_SCAN_DATETIME><DETECTION_LIST>${ids
    .map(
      (id) =>
        `<DETECTION><QID>${id}</QID><SEVERITY>${id === 1 ? 5 : 2}</SEVERITY><FQDN>${name}</FQDN></DETECTION>`,
    )
    .join('')}</DETECTION_LIST></HOST></HOST_LIST></RESPONSE></HOST_LIST_VM_DETECTION_OUTPUT>`;
const nmap = (at, ids, others = 'open', name = 'nmap.test') =>
  `<nmaprun args="nmap -sV --script vulners" start="${Date.parse(at) / 1000}"><host><status state="up"/><address addr="192.0.2.4" addrtype="ipv4"/><hostnames><hostname name="${name}" type="user"/><hostname name="edge.test" type="PTR"/></hostnames><ports>${[
    1, 2,
  ]
    .map(
      (id) =>
        `<port protocol="tcp" portid="${id}"><state state="${ids.includes(id) ? 'open' : others}"/>${ids.includes(id) ? `<script id="vulners" output="${cve(id)} 7.5"/>` : ''}</port>`,
    )
    .join('')}</ports></host></nmaprun>`;
const nuclei = (at, matched, missed = []) =>
  [...matched, ...missed]
    .map((id) =>
      json({
        'template-id': `t${id}`,
        type: 'http',
        'matched-at': 'https://nuclei.test/',
        timestamp: at,
        info: { severity: 'high' },
        'matcher-status': matched.includes(id),
      }),
    )
    .join('\n');
const trivy = (at, ids, classes = ['os-pkgs', 'lang-pkgs']) =>
  edited(trivyReport(at, 'partial/trivy:1', []), () => ({
    Metadata: { OS: { Family: 'alpine', Name: '3.20' } },
    Results: classes.map((Class) => {
      const [id, Type] = Class === 'os-pkgs' ? [1, 'alpine'] : [2, 'npm'];
      return {
        Target: Type,
        Class,
        Type,
        Vulnerabilities: ids.includes(id)
          ? [{ VulnerabilityID: cve(id), PkgName: `p${id}`, Severity: 'HIGH' }]
          : [],
      };
    }),
  }));
const grype = (at, ids, configuration = {}) =>
  edited(
    grypeReport(
      at,
      'partial/grype:1',
      ids.map((id) => ({ id: cve(id), fixed: id === 1 ? '2.0.0' : undefined })),
    ),
    ({ descriptor }) => ({
      descriptor: { ...descriptor, configuration },
    }),
  );
const hit = (line, more = {}, uri = 'src/db.js') => ({
  ruleId: 'sqli',
  level: 'error',
  message: { text: 'Built from input.' },
  locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } }],
  ...more,
});
const sarif = (at, results, run = {}) =>
  json({
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Lint' } },
        invocations: [{ executionSuccessful: true, endTimeUtc: at }],
        results,
        ...run,
      },
    ],
  });
const bom = (at, ids, more = {}) =>
  json({
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    metadata: { timestamp: at, component: { 'bom-ref': 'root', name: 'partial-bom' } },
    components: [{ 'bom-ref': 'a', name: 'gate', version: '1.0.0', purl: 'pkg:npm/gate@1.0.0' }],
    vulnerabilities: ids.map((id) => ({
      id: cve(id),
      ratings: [{ severity: 'high' }],
      affects: [{ ref: 'a' }],
    })),
    ...more,
  });
const osv = (items) =>
  json({
    results: [
      {
        source: { path: 'package-lock.json', type: 'lockfile' },
        packages: items.map(({ id, isHigh }) => ({
          package: { name: `p${id}`, version: '1.0.0', ecosystem: 'npm' },
          vulnerabilities: [{ id: cve(id) }],
          groups: [{ ids: [cve(id)], max_severity: isHigh ? '8.0' : '2.0' }],
        })),
      },
    ],
  });

const FORMATS = {
  nessus: byRating((at, items) =>
    nessusReport(at, [
      { ip: '192.0.2.1', items: items.map(({ id, isHigh }) => ({ plugin: id, severity: isHigh ? 3 : 1 })) },
    ]),
  ),
  openvas: { ...both(openvas), partial: (at) => openvas(at, [1], 'levels=h') },
  qualys: { ...both(qualys), partial: (at) => qualys(at, [1], '4-5') },
  nmap: { ...both(nmap), partial: (at) => nmap(at, [1], 'filtered') },
  nuclei: { ...both(nuclei), partial: (at) => nuclei(at, [1], [3]), full: (at) => nuclei(at, [1], [2, 3]) },
  burp: byRating(
    (_at, items) =>
      `<issues burpVersion="1">${items.map(({ id, isHigh }) => `<issue><type>${id}</type><host>https://burp.test</host><severity>${isHigh ? 'High' : 'Low'}</severity></issue>`).join('')}</issues>`,
  ),
  zap: byRating((_at, items) =>
    json({
      '@version': '2.15.0',
      site: [
        {
          '@name': 'https://zap.test',
          alerts: items.map(({ id, isHigh }) => ({ pluginid: `${id}`, riskcode: isHigh ? '3' : '1' })),
        },
      ],
    }),
  ),
  trivy: { ...both(trivy), partial: (at) => trivy(at, [1], ['os-pkgs']) },
  grype: { ...both(grype), partial: (at) => grype(at, [1], { 'only-fixed': true }) },
  sarif: {
    ...both((at, ids) =>
      sarif(
        at,
        ids.map((id) => hit(1, {}, `${id}.js`)),
      ),
    ),
    partial: (at) => sarif(at, [], { automationDetails: { id: 'frontend/' } }),
    kept: 0,
  },
  cyclonedx: { ...both(bom), partial: (at) => bom(at, [1], { compositions: [{ aggregate: 'incomplete' }] }) },
  osv: byRating((_at, items) => osv(items)),
};

it.each(Object.entries(FORMATS))(
  'a partial %s report closes nothing, and a full one does',
  async (format, { before, partial, full, kept, fixed }) => {
    const options = {
      format,
      confirm: '1',
      ...(['sarif', 'osv'].includes(format) && { asset: `partial-${format}` }),
    };
    await app.import(before(daysAgo(9)), options);
    const result = await app.import(partial(daysAgo(8)), options);
    expect(result).toMatchObject({ fixed: 0, held: 0, keptOpen: kept });
    expect(result.warnings).not.toEqual([]);
    expect(await app.import(full(daysAgo(7)), options)).toMatchObject({ fixed, keptOpen: 0 });
  },
);

it.each([
  ['openvas', (name, ids) => openvas(daysAgo(ids[0] + 1), ids, 'rows=-1', [name])],
  ['qualys', (name, ids) => qualys(daysAgo(ids[0] + 1), ids, '1-5', name)],
  ['nmap', (name, ids) => nmap(daysAgo(ids[0] + 1), ids, 'open', name)],
])('keeps virtual hosts on one address apart in %s', async (format, write) => {
  await app.import(write(`shop.${format}.test`, [2]));
  await app.import(write(`blog.${format}.test`, [1]));
  expect([await states(`shop.${format}.test`), await states(`blog.${format}.test`)]).toEqual([
    ['open'],
    ['open'],
  ]);
});

describe('the lines of an image', () => {
  const build = (image, days, ids, options) =>
    app.import(
      trivyReport(
        daysAgo(days),
        image,
        ids.map((id) => ({ id: cve(id) })),
      ),
      options,
    );

  it('close only their own findings, say why one is still open, and can be retired', async () => {
    await build('lines/web:1.0-alpine3.19', 9, [1, 2]);
    await build('lines/web:1.0-bookworm', 8, [1, 3]);
    expect(await build('lines/web:pr-7', 7, [])).toMatchObject({
      fixed: 0,
      warnings: [expect.stringContaining('alpine, bookworm')],
    });
    expect(await build('lines/web:1.1-alpine3.20', 6, [])).toMatchObject({ fixed: 1 });
    expect(await app.findings('lines/web')).toMatchObject([
      { state: 'open', keptOpenBecause: expect.stringContaining('trivy (bookworm)') },
      { state: 'fixed' },
      { state: 'open', keptOpenBecause: null },
    ]);

    const [{ id, lines }] = await app.assets('lines/web');
    expect(lines.map(({ name }) => name)).toEqual(['alpine', 'bookworm', 'pr-7']);
    expect((await app.api.post(`/api/assets/${id}/lines/retire`, { line: 'slim' })).body.error).toContain(
      'alpine, bookworm, pr-7',
    );
    expect(await app.post(`/api/assets/${id}/lines/retire`, { line: 'bookworm' })).toMatchObject({
      retired: false,
      lines: [{}, {}],
    });
    expect(await states('lines/web')).toEqual(['retired', 'fixed', 'retired']);
    expect(await build('lines/web:1.2-bookworm', 0, [3])).toMatchObject({ reopened: 1 });
  });

  it('forget a pull request after 30 days, but for what only it showed', async () => {
    await build('lines/busy:pr-1', 50, [1, 2]);
    await build('lines/busy:1.0', 40, [1]);
    await build('lines/busy:1.1', 9, [1]);
    expect(await build('lines/busy:1.2', 8, [])).toMatchObject({ fixed: 1 });
    expect(await states('lines/busy')).toEqual(['fixed', 'open']);
  });

  it('take a chosen scope in place of the tag', async () => {
    await build('lines/scoped:main-4f2a9c1', 9, [1], { scope: 'prod' });
    expect(await build('lines/scoped:2.0.0', 8, [], { scope: 'prod' })).toMatchObject({ fixed: 1 });
  });

  it('do not let a patch to an older release close what the newer has, until a person confirms it', async () => {
    await build('lines/backport:2.0.0', 9, [1]);
    const { id, ...result } = await build('lines/backport:1.4.3', 8, []);
    expect(result).toMatchObject({ fixed: 0, keptOpen: 1, doubted: 1 });
    expect((await app.findings('lines/backport'))[0].keptOpenBecause).toContain('older release');
    expect(await app.post(`/api/scanner/imports/${id}/confirm`)).toMatchObject({
      fixed: 1,
      keptOpen: 0,
      doubted: 0,
    });
  });
});

it('does not let one results.json close what another showed, unless the file or an option names the project', async () => {
  for (const [options, fixed] of [
    [{ filename: 'results.json' }, 0],
    [{ filename: 'billing-osv.json' }, 1],
    [{ filename: 'results.json', asset: 'named' }, 1],
  ]) {
    await app.import(osv([{ id: 1 }]), options);
    expect([options, (await app.import(osv([{ id: 2 }]), options)).fixed]).toEqual([options, fixed]);
  }
});

/** Uploads a report with two flaws, then a later one with only the first. */
async function rescan(write, before, after, options) {
  await app.import(write(daysAgo(9), [1, 2], before), options);
  return app.import(write(daysAgo(8), [1], after), options);
}
const flaws = (ids) => ids.map((id) => ({ id: cve(id) }));
const TARGETS = {
  image: (at, ids, name) => trivyReport(at, name, flaws(ids)),
  folder: (at, ids, target) =>
    edited(grypeReport(at, '', flaws(ids)), () => ({ source: { type: 'directory', target } })),
  repository: (at, ids, ArtifactName) =>
    edited(trivyReport(at, '', flaws(ids)), () => ({ ArtifactName, ArtifactType: 'filesystem' })),
  version: (at, ids, version) => bom(at, ids, { metadata: { timestamp: at, component: { version } } }),
  site: (created, ids, name) =>
    json({
      '@version': '2.15.0',
      created,
      site: [{ '@name': name, alerts: ids.map((id) => ({ pluginid: `${id}`, riskcode: '3' })) }],
    }),
};
let targets = 0;

it.each([
  ['folder', 'services/api', 'services/web', 0],
  ['folder', 'api/v1', 'api/v2', 0],
  ['folder', '.', './api', 0],
  ['folder', '/srv/mono/api', '/srv/mono/web', 0],
  ['folder', 'api', '/home/runner/work/mono/mono/api/', 1],
  ['folder', '/tmp/build-41', '/tmp/build-42', 1],
  ['folder', '/home/ann/mono', 'C:\\ci\\mono', 1],
  ['folder', 'target/shop-1.2.jar', 'target/shop-1.3.jar', 1],
  ['repository', 'api/go.mod', 'web/go.mod', 0],
  ['repository', '/agent/_work/1/s', '.', 1],
  ['site', 'https://staging.shop.test', 'https://www.shop.test', 0],
  ['site', 'http://localhost:32768', 'http://localhost:32770', 1],
  ['image', 'acme/api:1', 'acme/web:1', 0],
  ['image', 'old.test/api:1', 'new.test/acme/api:2', 1],
  ['image', 'shop:6.4-php8.1-fpm', 'shop:6.4-php8.2-fpm', 0],
  ['image', 'shop:2.4.1', 'shop:sha-4f2a9c1', 0],
  ['image', 'shop:2.4.5', 'shop:2.4.1', 0],
  ['image', 'shop:2.4.5', 'shop:2.4', 1],
  ['image', 'shop:999', 'shop:1000', 1],
  ['version', '2.4.1', 'pr-123', 0],
  ['version', '2.4.1', '1.9.0', 0],
  ['version', '2.4.1', '2.5.0', 1],
])('under one asset, after the %s %s, a scan of %s closes %i', async (kind, before, after, fixed) => {
  const result = await rescan(TARGETS[kind], before, after, { asset: `target ${++targets}` });
  expect(result).toMatchObject({ new: 0, fixed });
});

it.each([
  ['/home/vsts/work/1/s', {}, 0],
  ['/home/circleci/project', {}, 0],
  ['package-lock.json', {}, 0],
  ['.', { filename: 'results.json', scope: 'main' }, 0],
  ['.', { filename: 'javascript.json' }, 0],
  ['.', { filename: 'report.json', scope: 'billing' }, 1],
  ['/home/runner/work/billing/billing', {}, 1],
])('a rescan of the folder %s with %j closes %i', async (folder, options, fixed) => {
  expect(await rescan(TARGETS.folder, folder, folder, options)).toMatchObject({ fixed, doubted: 1 - fixed });
});

it('doubts a report that is filtered both by rating and to what has a fix', async () => {
  const Vulnerabilities = numbered(9, (id) => ({
    VulnerabilityID: cve(id),
    PkgName: 'zlib',
    Severity: id <= 5 ? 'HIGH' : 'LOW',
    FixedVersion: id <= 2 || id > 5 ? '2.0' : undefined,
  }));
  const upload = (days, most) =>
    app.import(
      edited(trivyReport(daysAgo(days), 'filtered/twice:1', []), () => ({
        Results: [{ Target: 'go.mod', Vulnerabilities: Vulnerabilities.slice(0, most) }],
      })),
    );
  await upload(9, 9);
  expect(await upload(8, 2)).toMatchObject({ fixed: 0, doubted: 7 });
});

it.each([
  ['sha256:aa', 0],
  ['sha256:bb', 1],
])('when the image sha256:aa is followed by a clean %s, closes %i', async (id, fixed) => {
  const upload = (days, ImageID, ids) =>
    app.import(
      edited(trivyReport(daysAgo(days), `rebuilt/${fixed}:1`, flaws(ids)), () => ({ Metadata: { ImageID } })),
    );
  await upload(9, 'sha256:aa', [1]);
  expect(await upload(8, id, [])).toMatchObject({ fixed, doubted: 1 - fixed });
});

it('doubts a network scan that has lost everything, even its informational items', async () => {
  const items = numbered(4, (plugin) => ({ plugin, severity: plugin === 1 ? 2 : 0 }));
  await app.import(nessusReport(daysAgo(9), [{ ip: '192.0.2.9', items }]));
  expect(await app.import(nessusReport(daysAgo(8), [{ ip: '192.0.2.9', items: [] }]))).toMatchObject({
    fixed: 0,
    doubted: 1,
  });
});

it('tells a clean Trivy report from one that shows no scan', async () => {
  const upload = (days, change) =>
    app.import(edited(trivyReport(daysAgo(days), 'empty/trivy:1', flaws([1])), () => change));
  await upload(9, {});
  expect(await upload(8, { Results: undefined })).toMatchObject({ fixed: 0, doubted: 1 });
  expect(await upload(7, { Results: [] })).toMatchObject({ fixed: 1 });
});

it("doubts Trivy's CycloneDX with no flaws, which is also what it writes without scanning", async () => {
  const byTrivy = (at, ids) => bom(at, ids, { metadata: { timestamp: at, tools: [{ name: 'trivy' }] } });
  await app.import(byTrivy(daysAgo(9), [1]), { asset: 'sbom' });
  expect(await app.import(byTrivy(daysAgo(8), []), { asset: 'sbom' })).toMatchObject({
    fixed: 0,
    doubted: 1,
  });
});

describe('hits of one rule in one file', () => {
  const lines = async (asset) =>
    (await app.findings(asset)).sort((a, b) => a.id - b.id).map(({ line, state }) => `${line} ${state}`);
  async function dismissedAt(asset, results) {
    await app.import(sarif(daysAgo(9), results), { asset });
    await app.post(`/api/findings/${(await app.findings(asset))[0].id}`, {
      state: 'dismissed',
      reason: 'A constant.',
    });
  }

  it('keep their findings when lines shift, an older report arrives or one is undone', async () => {
    const asset = 'shifted';
    await dismissedAt(asset, [hit(10), hit(250)]);
    const { id } = await app.import(sarif(daysAgo(7), [hit(14), hit(120), hit(256)]), { asset });
    expect(await lines(asset)).toEqual(['14 dismissed', '256 open', '120 open']);
    await app.import(sarif(daysAgo(20), [hit(8), hit(240)]), { asset });
    expect(await lines(asset)).toEqual(['14 dismissed', '256 open', '120 open']);
    await app.api.send(`/api/scanner/imports/${id}`, { method: 'DELETE' });
    expect(await lines(asset)).toEqual(['10 dismissed', '250 open']);
  });

  it('drop a dismissal that could belong to either of two', async () => {
    await dismissedAt('doubtful', [hit(10)]);
    await app.import(sarif(daysAgo(7), [hit(5), hit(16)]), { asset: 'doubtful' });
    expect(await lines('doubtful')).toEqual(['5 open', '16 open']);
  });

  it('stay one when the checkout folder changes', async () => {
    await dismissedAt('moved', [hit(10, {}, 'file:///tmp/build-41/src/db.js')]);
    await app.import(sarif(daysAgo(7), [hit(10, {}, 'file:///tmp/build-42/src/db.js')]), { asset: 'moved' });
    expect(await lines('moved')).toEqual(['10 dismissed']);
  });

  it('keep to their own file among others of its name', async () => {
    const asset = 'namesakes';
    const at = (line, folder) => hit(line, {}, `file:///tmp/${folder}/src/db.js`);
    await dismissedAt(asset, [at(10, '41/billing')]);
    await app.import(sarif(daysAgo(8), [at(10, '41/billing'), at(12, '41/search')]), { asset });
    await app.import(sarif(daysAgo(7), [at(14, '42/billing'), at(12, '42/search')]), { asset });
    expect(await lines(asset)).toEqual(['14 dismissed', '12 open']);
    await app.import(sarif(daysAgo(6), [at(15, '42/mail'), at(12, '42/search')]), { asset });
    expect(await lines(asset)).toEqual(['14 fixed', '12 open', '15 open']);
  });
});

describe("a report's suppression", () => {
  const analysed = (days, state) =>
    edited(bom(daysAgo(days), [9]), ({ vulnerabilities: [flaw] }) => ({
      vulnerabilities: [{ ...flaw, analysis: state && { state } }],
    }));

  it('lasts while reports repeat it, and is not made again once a person has withdrawn it', async () => {
    const options = { asset: 'suppressed' };
    const after = async (days, state) => (
      await app.import(analysed(days, state), options),
      (await states('suppressed'))[0]
    );
    expect([await after(9, 'false_positive'), await after(8), await after(7, 'false_positive')]).toEqual([
      'dismissed',
      'open',
      'dismissed',
    ]);
    await app.post(`/api/findings/${(await app.findings('suppressed'))[0].id}`, { state: 'open' });
    expect(await after(6, 'false_positive')).toBe('open');
  });

  it(
    "decides no more than its uploader's role could",
    app.isolated(async () => {
      const accessToken = 'a-token-that-is-long-enough';
      await app.post('/api/config/deployment', { mode: 'production', accessToken });
      const as = (token, path, body) =>
        app.api.send(path, {
          method: body ? 'POST' : 'GET',
          body,
          headers: { 'x-access-token': token, 'content-type': 'application/json' },
        });
      const report = edited(bom(daysAgo(3), [1, 2]), ({ vulnerabilities: [first, second] }) => ({
        vulnerabilities: [
          { ...first, analysis: { state: 'not_affected' } },
          { ...second, analysis: { state: 'exploitable', response: ['will_not_fix'] } },
        ],
      }));
      const outcomes = {};
      for (const role of ['import', 'triage', 'admin']) {
        const { token } = (await as(accessToken, '/api/tokens', json({ name: role, role }))).body;
        await as(token, `/api/scanner/import?asset=by-${role}`, report);
        const { findings } = (await as(accessToken, `/api/findings?state=all&asset=by-${role}`)).body;
        outcomes[role] = findings.map(({ state, suppression }) => `${state}, reported ${suppression.state}`);
      }
      expect(outcomes).toEqual({
        import: ['open, reported dismissed', 'open, reported accepted'],
        triage: ['dismissed, reported dismissed', 'open, reported accepted'],
        admin: ['dismissed, reported dismissed', 'accepted, reported accepted'],
      });
    }),
  );
});
