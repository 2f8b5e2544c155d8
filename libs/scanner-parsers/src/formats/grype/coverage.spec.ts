import { read } from '../../fixtures/json-reports';

const MATCH = {
  vulnerability: { id: 'CVE-2026-1000', severity: 'High' },
  artifact: { name: 'zlib', type: 'deb' },
};
const scanOf = (configuration: object, fields = {}): object => ({
  matches: [],
  descriptor: { name: 'grype', configuration },
  ...fields,
});
const ignoredBy = (...appliedIgnoreRules: object[]): object =>
  scanOf({}, { ignoredMatches: [{ ...MATCH, appliedIgnoreRules }] });
const BUILT_IN = {
  'match-type': 'exact-indirect-match',
  package: { name: 'zlib', 'upstream-name': 'linux' },
};

describe('what a Grype report states', () => {
  it.each([
    [
      'the defaults',
      scanOf({ 'only-fixed': false, 'ignore-wontfix': '', exclude: [], ignore: [BUILT_IN] }),
      undefined,
    ],
    [
      'an architecture',
      scanOf({}, { source: { target: { architecture: 'arm64' } } }),
      { architecture: 'arm64' },
    ],
    ['a platform', scanOf({ platform: 'linux/arm/v6' }), { architecture: 'arm/v6' }],
    ['only-fixed', scanOf({ 'only-fixed': true }), { onlyFixable: true }],
    ['ignored states', scanOf({ 'ignore-wontfix': 'wont-fix,unknown' }), { onlyFixable: true }],
    ['only-notfixed', scanOf({ 'only-notfixed': true }), { isIncomplete: true }],
    ['excluded paths', scanOf({ exclude: ['./vendor/**', './go.mod'] }), { skipped: ['vendor', 'go.mod'] }],
    [
      'an excluded package database',
      scanOf({ exclude: ['/var/**'] }),
      { skipped: ['var'], classes: ['library'] },
    ],
    ['an excluded pattern', scanOf({ exclude: ['**/test/**'] }), { category: 'excluding **/test' }],
    [
      'a match ignored by its fix state',
      ignoredBy({ 'fix-state': 'wont-fix', package: {} }),
      { onlyFixable: true },
    ],
    ["a match ignored by Grype's own rule", ignoredBy(BUILT_IN), { skipped: ['zlib'] }],
  ])('gives the extent of %s, and no decision', async (_name, content, extent) => {
    const { assets, suppressed } = await read(content);
    expect([assets.get('1')?.extent, suppressed]).toEqual([extent, undefined]);
  });

  it.each([
    [{ vulnerability: 'CVE-2026-1000' }, { state: 'accepted', statement: 'ignored' }],
    [
      { 'fix-state': 'wont-fix', reason: 'Agreed' },
      { state: 'accepted', statement: 'ignored: Agreed' },
    ],
    [
      { 'vex-status': 'not_affected', 'vex-justification': 'component_not_present' },
      {
        state: 'dismissed',
        statement: 'not affected (VEX): component_not_present',
        justification: 'component_not_present',
      },
    ],
  ])('keeps a match ignored by %j', async (rule, suppression) => {
    const [open] = (await read(scanOf({}, { matches: [MATCH] }))).findings;
    const { findings, suppressed, warnings } = await read(ignoredBy(rule));
    expect([findings, suppressed, warnings]).toEqual([[], [{ ...open, suppression }], []]);
  });

  it.each([
    ['Unknown', true],
    [undefined, true],
    ['Negligible', undefined],
  ])('judges whether %s is a rating', async (severity, unrated) => {
    const [finding] = (
      await read(scanOf({}, { matches: [{ ...MATCH, vulnerability: { id: 'CVE-2026-1000', severity } }] }))
    ).findings;
    expect([finding?.severity, finding?.detection?.unrated]).toEqual(['info', unrated]);
  });
});
