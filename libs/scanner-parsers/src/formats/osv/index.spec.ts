import { fixtureOf, read, withKeysReversed } from '../../fixtures/json-reports';

const LOCKFILES = fixtureOf('osv', 'lockfiles.json');

describe('OSV-Scanner JSON', () => {
  it('reads one finding per alias group', async () => {
    const { findings, warnings } = await read(LOCKFILES);
    expect(findings).toMatchObject([
      {
        location: 'zope-interface',
        rule: 'GHSA-aaaa-bbbb-cccc',
        cveIds: ['CVE-2026-1000'],
        aliases: ['GHSA-aaaa-bbbb-cccc', 'PYSEC-2026-1'],
        cweIds: ['CWE-787'],
        severity: 'high',
        cvssScore: 7.5,
        fixedVersion: '5.1, 6.1',
        package: { path: 'src/poetry.lock' },
      },
      { rule: 'MAL-2026-1', severity: 'critical', solution: null, package: { path: 'src/web/yarn.lock' } },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/no id: 1 /)]);
  });

  it('reads the same in any order of fields', async () => {
    expect((await read(withKeysReversed(LOCKFILES))).findings).toEqual((await read(LOCKFILES)).findings);
  });

  it('groups by aliases where the report does not', async () => {
    const { findings } = await read(LOCKFILES.replaceAll('"groups"', '"unknown"'));
    expect(findings).toMatchObject([
      { rule: 'GHSA-aaaa-bbbb-cccc', severity: 'medium' },
      { rule: 'MAL-2026-1' },
    ]);
  });

  it("names an image's installed package, and takes the fix for its release", async () => {
    const { findings, assets } = await read(fixtureOf('osv', 'image.json'));
    expect(findings).toMatchObject([{ location: 'zlib1g', cveIds: ['CVE-2026-1000'], fixedVersion: '1.3' }]);
    expect([...assets.values()]).toMatchObject([{ asset: { kind: 'image', os: 'Debian 12' } }]);
  });

  it.each(['{"results":[]}', 'Scanned 3 files\n{\n  "results": null\n}\n'])(
    'takes %j for a clean scan',
    async (text) => {
      expect(await read(text)).toMatchObject({ format: 'osv', findings: [] });
    },
  );

  it("does not take another tool's empty results for a clean scan", () =>
    expect(read({ results: [], warnings: [] })).rejects.toThrow());

  it('covers the same asset once it is clean', async () => {
    expect((await read(fixtureOf('osv', 'clean.json'))).assets).toEqual((await read(LOCKFILES)).assets);
  });
});
