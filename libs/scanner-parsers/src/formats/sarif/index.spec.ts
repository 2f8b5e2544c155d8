import { fixtureOf, read, withKeysReversed } from '../../fixtures/json-reports';

const CODE = fixtureOf('sarif', 'code.sarif');
const TWO_TOOLS = fixtureOf('sarif', 'two-tools.sarif');
const logOf = (run: object, rule = {}): object => ({
  version: '2.1.0',
  runs: [{ tool: { driver: { name: 'Scanner', rules: [rule] } }, ...run }],
});

describe('SARIF', () => {
  it.each([
    ['first', CODE],
    ['last', withKeysReversed(CODE)],
  ])('reads failures with the rules %s', async (_name, text) => {
    const report = await read(text);
    expect(report).toMatchObject({ tool: 'codecheck', scannedAt: '2026-12-01T12:00:00.000Z' });
    expect([...report.assets.values()]).toMatchObject([{ asset: { name: 'https://git.example.com/shop' } }]);
    expect(report.findings).toMatchObject([
      {
        location: 'src/my page.js',
        rule: 'js/xss',
        title: 'Cross-site scripting',
        severity: 'critical',
        cweIds: ['CWE-79'],
        solution: 'Escape the output.',
        evidence: 'Line 12: Unescaped input',
      },
      { location: 'src/Boot.java', severity: 'low', evidence: 'Absolute path in main.' },
      { kind: 'secret', severity: 'high', evidence: 'Line 3' },
    ]);
    expect(report.warnings).toHaveLength(3);
  });

  it('keeps apart the rules of two tools', async () => {
    const { tool, findings, assets } = await read(TWO_TOOLS);
    expect([tool, assets.size]).toEqual(['gitleaks+trivy', 1]);
    expect(findings.map(({ rule }) => rule)).toEqual(['CVE-2026-1000', 'trivy/R1', 'gitleaks/R1']);
  });

  it.each([
    ['a snippet, a message or a URL', CODE],
    ["a secret scanner's rule", TWO_TOOLS],
    [
      'a rule made from its result',
      logOf(
        { results: [{ ruleId: 'R1', message: { text: 'The token hunter2 is weak' } }] },
        { id: 'R1', shortDescription: { text: 'The token hunter2 is weak' } },
      ),
    ],
  ])('keeps no secret from %s', async (_name, content) => {
    const report = await read(content);
    expect(JSON.stringify([report, [...report.assets]])).not.toContain('hunter2');
  });

  it.each([
    ['Trivy', 'CVE-2026-1000', 'Package: zlib\nInstalled Version: 1.2\nFixed Version: 1.3', '', '1.3'],
    ['Grype', 'CVE-2026-1000-zlib', 'Found', 'Package: zlib\nVersion: 1.2\nFix Version: \nType: apk', null],
    ['OSV-Scanner', 'CVE-2026-1000', "Package 'zlib@1.2' is vulnerable to 'CVE-2026-1000'.", '', null],
  ])("locates %s's result at its package", async (_name, id, text, help, fixedVersion) => {
    const { findings } = await read(
      logOf({ results: [{ ruleId: id, message: { text } }] }, { id, help: { text: help } }),
    );
    expect(findings).toMatchObject([
      { location: 'zlib', rule: 'CVE-2026-1000', installedVersion: '1.2', fixedVersion },
    ]);
  });

  it.each([
    ['a clean run', fixtureOf('sarif', 'clean.sarif'), 'shop', true],
    ['a failed run', logOf({ results: [], invocations: [{ executionSuccessful: false }] }), null, false],
    ['a run with no results section', logOf({ results: null }), null, false],
    ['a log with no runs', { version: '2.1.0', runs: [] }, null, false],
  ])('says whether %s covers its asset', async (_name, content, name, reachable) => {
    const { assets, warnings } = await read(content);
    expect([...assets.values()]).toMatchObject([{ asset: { name }, reachable }]);
    expect(warnings).toHaveLength(reachable ? 0 : 1);
  });

  it('reads version 1', async () => {
    const results = [{ ruleId: 'CA1', message: 'Weak hash', locations: [{ resultFile: { uri: 'a.cs' } }] }];
    const rules = { CA1: { id: 'CA1', defaultLevel: 'error' } };
    expect(await read({ version: '1.0.0', runs: [{ tool: { name: 'csc' }, results, rules }] })).toMatchObject(
      {
        tool: 'csc',
        findings: [{ location: 'a.cs', severity: 'high', evidence: 'Weak hash' }],
      },
    );
  });
});
