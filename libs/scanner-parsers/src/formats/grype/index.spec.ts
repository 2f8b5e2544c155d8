import { fixtureOf, read, withKeysReversed } from '../../fixtures/json-reports';
import { summarise } from '../../summarise';

const IMAGE = fixtureOf('grype', 'image.json');

describe('Grype JSON', () => {
  it('reads matches, and warns of those left out', async () => {
    const { findings, warnings, scannedAt } = await read(IMAGE);
    expect(scannedAt).toBe('2026-12-01T12:00:00.000Z');
    expect(findings.slice(0, 2)).toMatchObject([
      { location: 'zlib', severity: 'info', cvssScore: 7.5, description: 'An overflow.', solution: null },
      {
        location: 'org.example:logger',
        rule: 'GHSA-aaaa-bbbb-cccc',
        cveIds: ['CVE-2026-2000'],
        cweIds: ['CWE-502'],
        fixedVersion: '2.1, 3.1',
        package: { name: 'org.example:Logger', path: 'app/logger.jar' },
      },
    ]);
    expect(warnings).toEqual([
      expect.stringMatching(/no id: 1 /),
      expect.stringMatching(/no rating of their own: 1 /),
    ]);
  });

  it("splits a distribution's advisory by CVE, and counts it once", async () => {
    const report = await read(IMAGE);
    expect(report.findings.slice(2).map(({ cveIds }) => cveIds)).toEqual([
      ['CVE-2026-3000'],
      ['CVE-2026-3001'],
    ]);
    expect(summarise(report)).toMatchObject({ totalFindings: 3, uniqueCVEs: 4 });
  });

  it('spells the image and the package as Trivy does', async () => {
    const [ours, theirs] = await Promise.all([read(IMAGE), read(fixtureOf('trivy', 'image.json'))]);
    expect(ours.assets.get('1')?.asset).toMatchObject({
      name: theirs.assets.get('1')?.asset.name,
      os: 'alpine 3.19.1',
    });
    expect(ours.findings[0]).toMatchObject({
      location: theirs.findings[0]?.location,
      rule: theirs.findings[0]?.rule,
    });
  });

  it.each([
    ['docker:shop:1', 'shop'],
    ['docker:24', 'docker'],
    ['registry:5000/shop:1', 'registry:5000/shop'],
    ['docker-archive:image.tar', null],
  ])('names the image %s', async (userInput, name) => {
    const { assets } = await read({ matches: [], source: { type: 'image', target: { userInput } } });
    expect([...assets.values()]).toMatchObject([{ asset: { kind: 'image', name } }]);
  });

  it('reads the same after log lines and in any order of fields', async () => {
    const { findings } = await read(`[0000] WARN old database\n{"level":"info"}\n${withKeysReversed(IMAGE)}`);
    expect(findings).toEqual((await read(IMAGE)).findings.map((finding) => ({ ...finding, assetKey: '2' })));
  });

  it('covers a clean scan, also beside another in an array', async () => {
    const { assets } = await read(`[${fixtureOf('grype', 'clean-directory.json')},${IMAGE}]`);
    expect([...assets.values()]).toMatchObject([
      { asset: { name: null }, reachable: true },
      { asset: { kind: 'image' } },
    ]);
  });

  it('takes a quoted dot for no name', async () => {
    const { assets } = await read({ matches: [], source: { type: 'directory', target: '"."' } });
    expect([...assets.values()]).toMatchObject([{ asset: { name: null } }]);
  });

  it('reads early versions', async () => {
    expect((await read(fixtureOf('grype', 'early-version.json'))).findings).toMatchObject([
      { location: 'zope-interface', cvssScore: 5, fixedVersion: '5.1', package: { path: 'app/poetry.lock' } },
    ]);
  });
});
