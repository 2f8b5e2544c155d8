import { fixtureOf, read, withKeysReversed } from '../../fixtures/json-reports';
import { summarise } from '../../summarise';

const IMAGE = fixtureOf('cyclonedx', 'image.json');

describe('CycloneDX', () => {
  it.each([
    ['JSON', IMAGE],
    ['JSON with the components last', withKeysReversed(IMAGE)],
    ['XML', fixtureOf('cyclonedx', 'image.xml')],
  ])('gives a finding per component, and counts each entry once, in %s', async (_name, text) => {
    const report = await read(text);
    expect(report).toMatchObject({
      format: 'cyclonedx',
      tool: 'trivy',
      scannedAt: '2026-12-01T12:00:00.000Z',
    });
    expect([...report.assets.values()]).toMatchObject([
      { asset: { kind: 'image', name: 'shop' }, reachable: true },
    ]);
    expect(report.findings).toMatchObject([
      { location: 'libssl3', severity: 'high', cvssScore: 7.5, cweIds: ['CWE-787'], fixedVersion: '3.1' },
      { location: 'openssl', solution: 'Upgrade openssl to 3.2.', continuesItem: true },
      { location: 'org.example:logger', cveIds: ['CVE-2026-2000'], installedVersion: '2.0', solution: null },
    ]);
    expect(summarise(report)).toMatchObject({ totalFindings: 2, severity: { critical: 1, high: 1 } });
    expect(report.suppressed).toMatchObject([{ suppression: { state: 'dismissed' } }]);
  });

  it('reads the old extension, inside a component and beside them', async () => {
    expect((await read(fixtureOf('cyclonedx', 'extension.xml'))).findings).toMatchObject([
      { location: 'apt', severity: 'low', cvssScore: 4.3 },
      { location: 'org.example:logger', severity: 'critical', solution: 'Upgrade' },
    ]);
  });

  it.each([
    ['a purl', { ref: 'pkg:npm/%40shop/cart@1.0' }, ['@shop/cart']],
    ['a link into an SBOM', { ref: 'urn:cdx:1/1#pkg:npm/cart@1.0' }, ['cart']],
    ['an id that may change with each build', { ref: '6290db55' }, ['']],
    [
      'an unaffected version',
      { ref: 'pkg:npm/cart@1.0', versions: [{ version: '1.0', status: 'unaffected' }] },
      [],
    ],
  ])('follows a reference to %s', async (_name, target, locations) => {
    const { findings } = await read({ vulnerabilities: [{ id: 'CVE-2026-1000', affects: [target] }] });
    expect(findings.map(({ location }) => location)).toEqual(locations);
  });

  it.each([
    ['an empty section', fixtureOf('cyclonedx', 'clean.json'), true],
    [
      'an empty XML section',
      '<bom xmlns="http://cyclonedx.org/schema/bom/1.5"><vulnerabilities/></bom>',
      true,
    ],
    ['no section, from Grype', { bomFormat: 'CycloneDX', metadata: { tools: [{ name: 'grype' }] } }, true],
    ['no section', fixtureOf('cyclonedx', 'plain-sbom.json'), false],
    ['a null section', { bomFormat: 'CycloneDX', vulnerabilities: null }, false],
  ])('judges whether a document with %s is a clean scan', async (_name, content, reachable) => {
    const { assets, warnings } = await read(content);
    expect([...assets.values()]).toMatchObject([{ reachable }]);
    expect(warnings).toEqual([]);
  });
});
