import { AssetsModule } from '@trisage/local/assets';
import { ComponentsModule } from '@trisage/local/components';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { NO_INTEL, rank, readRankInput, serverIntel } from '@trisage/local/ranking';
import { localServer } from '@trisage/local/server';
import { daysAgo, eventually, osvRecord, sbom, trivyReport } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { Readable } from 'node:stream';

const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule, ComponentsModule]));

let revision = 0;
async function publish(...records) {
  const modified = new Date(Date.UTC(2024, 0, ++revision)).toISOString();
  await app.sync({ 'osv.json': records.map((record) => osvRecord({ ...record, modified })) });
}
const states = async (asset) =>
  (await app.findings(asset)).map(({ rule, state }) => `${rule} ${state}`).sort();
const becomes = (asset, expected) => eventually(async () => expect(await states(asset)).toEqual(expected));
const components = (query) => app.get(`/api/components?${new URLSearchParams(query)}`);
const reasons = async (asset) =>
  (await app.get(`/api/changes?asset=${asset}`)).changes.map(({ reason }) => reason);

describe('an SBOM that was uploaded once', () => {
  it('follows an advisory that appears, gains its CVE, is corrected, returns and is withdrawn', async () => {
    expect(await app.import(sbom('story', ['pkg:gem/told@1.5.0']))).toMatchObject({
      components: 1,
      notChecked: 1,
      new: 0,
      warnings: [expect.stringContaining('not loaded (RubyGems): 1')],
    });
    const [{ lastScanAt }] = await app.assets('story');
    const advisory = { id: 'GHSA-told-0000-0001', affects: [['RubyGems', 'told', '2.0.0']] };

    await publish(advisory);
    await becomes('story', ['GHSA-told-0000-0001 open']);
    const [first] = await app.findings('story');
    expect(first).toMatchObject({
      cveIds: [],
      fixedVersion: '2.0.0',
      installedVersion: '1.5.0',
      scanners: ['sbom'],
    });

    await publish(
      { ...advisory, aliases: ['CVE-2024-0001'] },
      { ...advisory, id: 'OSV-2024-1', aliases: ['CVE-2024-0001'] },
    );
    await eventually(async () =>
      expect(await app.findings('story')).toMatchObject([{ id: first.id, cveIds: ['CVE-2024-0001'] }]),
    );
    expect((await components({ cve: 'CVE-2024-0001' })).components).toMatchObject([
      { asset: 'story', checked: true, advisories: ['GHSA-told-0000-0001', 'OSV-2024-1'] },
    ]);

    await publish(
      { ...advisory, affects: [['RubyGems', 'told', '1.2.0']] },
      { id: 'OSV-2024-1', withdrawn: '2024-01-01T00:00:00Z' },
    );
    await becomes('story', ['GHSA-told-0000-0001 fixed']);
    await publish(advisory);
    await becomes('story', ['GHSA-told-0000-0001 open']);
    await publish({ ...advisory, withdrawn: '2024-01-01T00:00:00Z' });
    await becomes('story', ['GHSA-told-0000-0001 fixed']);

    expect(await reasons('story')).toEqual(
      expect.arrayContaining([
        expect.stringContaining('was loaded or corrected, and covers told 1.5.0'),
        expect.stringContaining('was corrected or withdrawn'),
      ]),
    );
    expect(await app.assets('story')).toMatchObject([{ lastScanAt }]);
  });

  it('is not matched again once its asset is retired', async () => {
    await app.import(sbom('retired', ['pkg:npm/shelved@1.0.0']));
    await app.import(sbom('beside', ['pkg:npm/shelved@1.0.0']));
    await app.post(`/api/assets/${(await app.assets('retired'))[0].id}/retire`);
    await publish({ id: 'GHSA-shel-0000-0001', affects: [['npm', 'shelved']] });
    await becomes('beside', ['GHSA-shel-0000-0001 open']);
    expect(await app.assets('retired')).toMatchObject([{ retired: true, openFindings: 0 }]);
    expect(await components({ q: 'shelved' })).toMatchObject({ total: 1 });
  });
});

describe('with advisories loaded', () => {
  const OLD = 'pkg:npm/gate@1.0.0';
  const FLAW = 'GHSA-gate-0000-0001';
  beforeAll(() =>
    publish(
      { id: FLAW, aliases: ['CVE-2024-0002'], affects: [['npm', 'gate', '1.1.0']] },
      { id: 'MAL-2024-1', affects: [['npm', 'lodahs']] },
      { id: 'DEBIAN-CVE-2024-0003', affects: [['Debian:12', 'openssl', '3.0.9-1']] },
    ),
  );

  it("replaces a line's list with a new build's, and not with an older one's or another line's", async () => {
    expect(await app.import(sbom('builds@1.0', [OLD], daysAgo(5)))).toMatchObject({
      new: 1,
      cves: ['CVE-2024-0002'],
    });
    expect(await app.import(sbom('builds@1.0', [OLD], daysAgo(5)))).toMatchObject({ new: 0, unchanged: 1 });
    expect(await app.import(sbom('builds@0.9', ['pkg:npm/other@1.0.0'], daysAgo(9)))).toMatchObject({
      fixed: 0,
      warnings: [expect.stringContaining('later build')],
    });
    expect(await app.import(sbom('builds@beta', ['pkg:npm/gate@1.1.0'], daysAgo(4)))).toMatchObject({
      fixed: 0,
    });
    expect(await app.import(sbom('builds@1.1', ['pkg:npm/gate@1.2.0'], daysAgo(3)))).toMatchObject({
      fixed: 1,
    });
    expect(
      (await components({ asset: 'builds' })).components.map(({ line, version }) => `${line} ${version}`),
    ).toEqual(['default 1.2.0', 'beta 1.1.0']);
  });

  it('matches the earlier list with newer advisories when a build is undone', async () => {
    const first = await app.import(sbom('undone', ['pkg:npm/later@1.0.0']));
    const { importId } = await app.import(sbom('undone', ['pkg:npm/later@2.0.0']));
    await publish({ id: 'GHSA-late-0000-0001', affects: [['npm', 'later', '2.0.0']] });
    expect(await states('undone')).toEqual([]);
    await app.api.delete(`/api/scanner/imports/${importId}`);
    await becomes('undone', ['GHSA-late-0000-0001 open']);
    await app.api.delete(`/api/scanner/imports/${first.importId}`);
    expect(await app.assets('undone')).toEqual([]);
  });

  it.each([
    ['has lost its version', OLD, 'pkg:npm/gate'],
    ['has a broken package URL', OLD, 'npm/gate'],
    [
      'is of a release with no advisories',
      'pkg:deb/debian/libssl3@3.0.1-1?upstream=openssl&distro=debian-12',
      'pkg:deb/debian/libssl3@3.0.1-1?upstream=openssl&distro=debian-99',
    ],
  ])('keeps a finding open when its package %s', async (name, before, after) => {
    const build = (purl) => app.import(sbom('x', [purl, 'pkg:npm/other@1.0.0']), { asset: name });
    expect(await build(before)).toMatchObject({ new: 1 });
    expect(await build(after)).toMatchObject({ fixed: 0, keptOpen: 1, doubted: 0 });
  });

  it('does not take a library for fixed when an SBOM names no source packages', async () => {
    const others = Array.from({ length: 8 }, (_, at) => `pkg:deb/debian/lib${at}@1-1?distro=debian-12`);
    const build = (version, upstream = '') =>
      app.import(
        sbom('sourceless', [
          `pkg:deb/debian/libssl3@3.0.1-1?distro=debian-12${upstream}`,
          `pkg:deb/debian/openssl@${version}?distro=debian-12`,
          ...others,
        ]),
      );
    expect(await build('3.0.1-1', '&upstream=openssl')).toMatchObject({ new: 2, notChecked: 0 });
    expect(await build('3.0.1-1')).toMatchObject({
      fixed: 0,
      keptOpen: 1,
      notChecked: 10,
      warnings: expect.arrayContaining([expect.stringContaining('the source package')]),
    });
    expect(await components({ asset: 'sourceless', q: 'libssl3' })).toMatchObject({
      notChecked: 1,
      components: [{ checked: false }],
    });
    expect(await build('3.0.9-1')).toMatchObject({ fixed: 1, keptOpen: 1 });
  });

  it('cannot judge an image whose system packages all went unchecked', async () => {
    const text = sbom('image', ['pkg:npm/other@1.0.0', 'pkg:deb/debian/openssl@3.0.1-1']);
    const input = await readRankInput('bom.json', Readable.from([Buffer.from(text)]));
    expect(
      (await rank([input], serverIntel(app.api.url), { now: new Date(), context: {} })).noScans,
    ).toMatchObject([{ reason: expect.stringContaining('release is not stated') }]);
  });

  it('puts a malicious package in ACT', async () => {
    await app.import(sbom('typo', ['pkg:npm/lodahs@0.0.1-security']));
    expect(await app.findings('typo')).toMatchObject([
      { rule: 'MAL-2024-1', band: 'ACT', dueAt: expect.any(String) },
    ]);
  });

  it("joins a scanner's finding of the same package, and matches a scanner's list only when asked", async () => {
    await app.import(sbom('joined', [OLD]));
    await app.import(trivyReport(daysAgo(0), '.', [{ id: 'CVE-2024-0002' }]), { asset: 'joined' });
    expect(await app.findings('joined')).toMatchObject([{ scanners: ['sbom', 'trivy'] }]);

    const report = trivyReport(daysAgo(1), 'scanned:1', [{ id: 'CVE-2020-0009' }]);
    expect(await app.import(report)).toMatchObject({ new: 1, components: 1 });
    expect((await components({ asset: 'scanned' })).components).toMatchObject([
      { source: 'trivy', advisories: [FLAW] },
    ]);
    expect(await app.import(report, { match: '1' })).toMatchObject({ new: 1, unchanged: 1 });
    expect(await components({ asset: 'scanned' })).toMatchObject({ total: 1 });
  });

  it('stores nothing of a dry run or of a cut-off SBOM', async () => {
    const text = sbom('unstored', [OLD]);
    expect(await app.import(text, { dryRun: '1' })).toMatchObject({ new: 1 });
    expect((await app.api.upload('/api/scanner/import', 'bom.json', text.slice(0, -9))).status).toBe(400);
    expect(await app.assets('unstored')).toEqual([]);
  });

  it('tells where a package runs, and in which versions', async () => {
    for (const [asset, version] of [
      ['a', '2.9.0'],
      ['b', '2.14.1'],
      ['c', '2.14.1'],
      ['d', '2.17.1'],
    ])
      await app.import(
        sbom(`where-${asset}`, [`pkg:maven/org.acme/Log-Core@${version}`, 'pkg:generic/tool@1']),
      );
    expect(await components({ q: 'log-core', version: '>=2.10, <2.17', limit: 1, offset: 1 })).toMatchObject({
      total: 2,
      assets: 2,
      notChecked: 2,
      versions: [{ name: 'org.acme:Log-Core', version: '2.14.1', assets: 2 }],
      components: [{ asset: 'where-c', purl: 'pkg:maven/org.acme/Log-Core@2.14.1', checked: false }],
    });
    expect(await components({ asset: 'where-a', checked: '0' })).toMatchObject({ total: 2 });
    expect(await components({ q: '%' })).toMatchObject({ total: 0 });
    expect((await app.api.get('/api/components?version=soon')).status).toBe(400);
  });

  it("ranks an SBOM with a server's advisories, and cannot judge one without them", async () => {
    const ranked = async (intel) => {
      const input = await readRankInput('bom.json', Readable.from([Buffer.from(sbom('ranked', [OLD]))]));
      return rank([input], intel, { now: new Date(), context: {} });
    };
    expect(await ranked(serverIntel(app.api.url))).toMatchObject({
      reports: [{ cves: ['CVE-2024-0002'] }],
      noScans: [],
    });
    expect((await ranked(NO_INTEL)).noScans).toMatchObject([
      { reason: expect.stringContaining('npm are not loaded') },
    ]);
  });

  describe("Dependency-Track's upload", () => {
    const put = (body) =>
      app.api.send('/api/v1/bom', {
        method: 'PUT',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
    const base64 = (text) => Buffer.from(text).toString('base64');

    it('takes JSON and forms, by name and by the UUID that it gave', async () => {
      const fields = {
        projectName: 'piped',
        projectVersion: 'develop',
        autoCreate: 'true',
        projectTags: [{ name: 'x' }],
      };
      const { body } = await put({ ...fields, bom: base64(sbom('inner@1.0', [OLD])) });
      expect(await app.get(`/api/v1/event/token/${body.token}`)).toEqual({ processing: false });
      expect(await app.get(`/api/v1/bom/token/${body.token}`)).toEqual({ processing: false });
      expect(await states('piped')).toEqual([`${FLAW} open`]);

      const form = new FormData();
      form.set('project', body.projectUuid);
      form.set(
        'bom',
        sbom(
          'inner@1.1',
          Array.from({ length: 200 }, (_, at) => `pkg:npm/gate@1.${at + 1}.0`),
        ),
      );
      expect((await app.api.send('/api/v1/bom', { method: 'POST', body: form })).body).toMatchObject({
        projectUuid: body.projectUuid,
      });
      expect(await states('piped')).toEqual([`${FLAW} fixed`]);
    });

    it('keeps apart the projects that it knows only by their old UUIDs', async () => {
      await put({ project: '11111111-1111-4111-8111-111111111111', bom: base64(sbom('twin', [OLD])) });
      await put({
        project: '22222222-2222-4222-8222-222222222222',
        bom: base64(sbom('twin', ['pkg:npm/gate@2.0.0'])),
      });
      expect(await states('twin')).toEqual([`${FLAW} open`]);
    });

    it.each([
      [{ projectName: 'bad' }, 'base64'],
      [{ bom: base64(sbom('bad', [OLD])) }, 'projectName'],
      [{ projectName: 'bad', bom: base64('<html>') }, 'HTML'],
    ])('refuses %j', async (body, cause) => {
      expect(await put(body)).toMatchObject({ status: 400, body: { error: expect.stringContaining(cause) } });
    });
  });
});
