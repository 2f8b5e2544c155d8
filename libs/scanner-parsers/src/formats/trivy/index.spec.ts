import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';

const fixture = (name: string) => readFileSync(join(__dirname, 'fixtures', name), 'utf8');
const read = (text: string) => readReport(Readable.from([Buffer.from(text)]));
const assetsOf = async (text: string) => [...(await read(text)).assets.values()].map(({ asset }) => asset);
const IMAGE = fixture('image.json');
const VULNERABILITY = { VulnerabilityID: 'CVE-2026-1000', PkgName: 'zlib', Severity: 'LOW' };

describe('Trivy JSON', () => {
  it('reads an image as its repository', async () => {
    expect(await read(IMAGE)).toMatchObject({ format: 'trivy', scannedAt: '2026-12-01T12:00:00.123Z' });
    expect(await assetsOf(IMAGE)).toMatchObject([
      {
        kind: 'image',
        name: 'registry.example.com:5000/shop',
        os: 'alpine 3.19.1',
        attributes: { tag: '1.2', digest: 'sha256:abc' },
      },
    ]);
  });

  it('reads vulnerabilities, failed checks and secrets', async () => {
    const { findings, warnings } = await read(IMAGE);
    expect(findings).toMatchObject([
      {
        location: 'zlib',
        rule: 'CVE-2026-1000',
        cveIds: ['CVE-2026-1000'],
        cweIds: ['CWE-787'],
        cvssScore: 7.5,
        installedVersion: '1.2',
        fixedVersion: '1.3',
        package: { path: null },
      },
      {
        location: 'zope-interface',
        cveIds: [],
        aliases: ['GHSA-aaaa-bbbb-cccc'],
        severity: 'info',
        solution: null,
        package: { name: 'Zope.Interface', path: 'app/poetry.lock' },
      },
      { kind: 'misconfiguration', location: '', rule: 'DS-0002', solution: 'Add USER.', evidence: 'No USER' },
      { kind: 'secret', location: 'app/.env', rule: 'github-pat', severity: 'critical', evidence: 'Line 3' },
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/no rating of their own: 1 /),
      expect.stringMatching(/^Vulnerabilities skipped for having no id: 2 /),
    ]);
  });

  it('keeps no secret', async () => {
    expect(JSON.stringify([await read(IMAGE), await assetsOf(IMAGE)])).not.toContain('hunter2');
  });

  it('gives the next build the same findings', async () => {
    expect((await read(IMAGE.replaceAll('shop:1.2', 'shop:1.3'))).findings).toEqual(
      (await read(IMAGE)).findings,
    );
  });

  it('reads the same findings whatever the order of fields', async () => {
    const reversed = JSON.stringify(JSON.parse(IMAGE), (_key, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    expect((await read(reversed)).findings).toEqual((await read(IMAGE)).findings);
  });

  it.each([
    ['container_image', 'docker.io/library/Alpine:3@sha256:abc', {}, 'alpine'],
    ['container_image', 'build/shop.tar', { RepoTags: ['shop:7'] }, 'shop'],
    ['container_image', `sha256:${'a'.repeat(64)}`, {}, null],
    ['cyclonedx', 'sbom.json', { RepoTags: ['shop:7'] }, 'shop'],
    ['filesystem', '.', {}, null],
    ['repository', 'https://ci:hunter2@git.example.com/shop.git', {}, 'https://git.example.com/shop'],
  ])('names the clean %s %s', async (ArtifactType, ArtifactName, Metadata, name) => {
    expect(
      await assetsOf(JSON.stringify({ SchemaVersion: 2, ArtifactName, ArtifactType, Metadata })),
    ).toMatchObject([{ name }]);
  });

  it.each([
    ['the legacy array', [{ Target: 'shop:1 (debian 10.2)', Vulnerabilities: [VULNERABILITY] }]],
    [
      'lists of one written as objects',
      { SchemaVersion: 2, Results: { Target: 'shop:1 (debian 10.2)', Vulnerabilities: VULNERABILITY } },
    ],
  ])('reads %s', async (_name, json) => {
    expect((await read(JSON.stringify(json))).findings).toMatchObject([
      { location: 'zlib', severity: 'low' },
    ]);
    expect(await assetsOf(JSON.stringify(json))).toMatchObject([
      { kind: 'image', name: 'shop', os: 'debian 10.2' },
    ]);
  });

  it.each([
    ['one after the other', `{"level":"info"}\n${IMAGE}\n${IMAGE.replaceAll('shop', 'cart')}`],
    ['in an array', `[${IMAGE},${IMAGE.replaceAll('shop', 'cart')}]`],
  ])('keeps apart two scans %s', async (_name, text) => {
    const { findings, assets } = await read(text);
    const names = findings.map((finding) => assets.get(finding.assetKey)?.asset.name?.slice(-4));
    expect(names).toEqual([...Array(4).fill('shop'), ...Array(4).fill('cart')]);
  });

  it('reads the failed checks under each control of a compliance report', async () => {
    const { findings, assets, warnings } = await read(fixture('compliance.json'));
    expect(findings).toMatchObject([{ rule: 'KSV-0012', location: 'Deployment/api', severity: 'medium' }]);
    expect([...assets.values()]).toMatchObject([{ asset: { name: null }, reachable: true }]);
    expect(warnings).toEqual([]);
  });

  it('reads a cluster by resource, and does not call a failed one covered', async () => {
    const { assets, findings } = await read(fixture('cluster.json'));
    expect([...assets.values()].map(({ asset, reachable }) => [asset.name, reachable])).toEqual([
      ['prod/shop/Deployment/api', false],
      ['prod/ClusterRole/view', true],
    ]);
    expect(findings).toMatchObject([{ rule: 'KSV-0001', assetKey: [...assets.keys()][0] }]);
  });
});
