import fc from 'fast-check';
import { read } from '../../fixtures/json-reports';
import { summarise } from '../../summarise';

const place = (uri: string, uriBaseId?: string, region: object = { startLine: 4 }): object => ({
  physicalLocation: { artifactLocation: { uri, uriBaseId }, region },
});
const resultOf = (fields = {}): object => ({
  ruleId: 'R1',
  message: { text: 'Unsafe query' },
  locations: [place('a.js')],
  ...fields,
});
const logOf = (...runs: object[]): object => ({
  version: '2.1.0',
  runs: runs.map((run) => ({ tool: { driver: { name: 'Scanner' } }, results: [], ...run })),
});
const findingOf = async (fields: object, run = {}) =>
  (await read(logOf({ results: [resultOf(fields)], ...run }))).findings[0];
const notifying = (...toolExecutionNotifications: object[]): object => ({
  invocations: [{ toolExecutionNotifications }],
});
const targets = (...uris: string[]): object[] =>
  uris.map((uri) => ({ location: { uri }, roles: ['analysisTarget'] }));

describe('what a SARIF log states', () => {
  it.each([
    ['a plain run', {}, undefined],
    ['a category', { automationDetails: { id: 'nightly/api/run-7' } }, { category: 'nightly/api' }],
    ["a run's own id", { automationDetails: { id: 'run-7' } }, undefined],
    [
      'a diff-informed run',
      { properties: { incrementalMode: 'diff-informed,overlay' } },
      { isIncomplete: true },
    ],
    ['only new results', { results: [resultOf({ baselineState: 'new' })] }, { isIncomplete: true }],
    ['nothing new', { baselineGuid: 'a' }, { isIncomplete: true }],
    [
      'only a result that went',
      { results: [resultOf({ baselineState: 'absent' })] },
      { locations: ['a.js'], rules: ['R1'] },
    ],
    [
      'all results',
      { results: ['new', 'unchanged'].map((baselineState) => resultOf({ baselineState })) },
      undefined,
    ],
    [
      'files that failed',
      notifying(
        { level: 'error', locations: [place('b.js')] },
        { level: 'warning', message: { text: 'Syntax error at line c.js:3:' } },
        { level: 'none', locations: [place('a.js')] },
      ),
      { skipped: ['b.js', 'c.js'] },
    ],
    ['an error of the whole run', notifying({ level: 'error' }), { isIncomplete: true }],
    [
      'its targets',
      { artifacts: targets('a.js', 'b.js'), results: [resultOf()] },
      { locations: ['a.js', 'b.js'] },
    ],
    ['some targets', { artifacts: targets('b.js'), results: [resultOf()] }, undefined],
    ['a folder as its target', { artifacts: targets('src') }, undefined],
  ])('gives the extent of %s', async (_name, run, extent) => {
    expect([...(await read(logOf(run))).assets.values()].map((coverage) => coverage.extent)).toEqual([
      extent,
    ]);
  });

  it('covers each category by itself', async () => {
    const { assets, findings } = await read(
      logOf(
        { automationDetails: { id: 'api/' }, results: null },
        { automationDetails: { id: 'web/' }, results: [resultOf()] },
      ),
    );
    expect([...assets.values()].map(({ reachable }) => reachable)).toEqual([false, true]);
    expect(assets.get(findings[0]?.assetKey ?? '')?.extent).toEqual({ category: 'web' });
  });

  it('names a repository alike however it was cloned', async () => {
    const versionControlProvenance = [{ repositoryUri: 'git@git.example.com:shop.git', revisionTag: 'v1' }];
    expect([...(await read(logOf({ versionControlProvenance }))).assets.values()]).toMatchObject([
      {
        asset: {
          name: 'https://git.example.com/shop',
          formerName: 'git@git.example.com:shop',
          attributes: { tag: 'v1' },
        },
      },
    ]);
  });

  const CHAIN = { ROOT: { uri: 'file:///ci/7/' }, API: { uri: 'api/', uriBaseId: 'ROOT' } };
  it.each([
    ['a.js', 'API', CHAIN, 'api/a.js', 'a.js', undefined],
    ['file:///ci/7/api/a.js', undefined, CHAIN, 'api/a.js', undefined, undefined],
    [
      'a.js',
      'API',
      { API: { uri: 'file:///ci/7/x/' }, SRCROOT: { uri: 'file:///ci/7/' } },
      'x/a.js',
      'a.js',
      undefined,
    ],
    ['a.js', 'API', { API: { uri: 'file:///ci/7/' } }, 'api/a.js', 'a.js', undefined],
    ['a.js', '%API%', {}, 'api/a.js', 'a.js', undefined],
    ['a.js', '%SRCROOT%', {}, 'a.js', undefined, undefined],
    ['a.js', 'ROOTPATH', { ROOTPATH: { uri: 'file:///' } }, 'a.js', undefined, undefined],
    ['a.js', 'A', { A: { uriBaseId: 'A' } }, 'a.js', undefined, undefined],
    ['file:///D:/a/1/s/a.js', undefined, {}, 'a.js', 'D:/a/1/s/a.js', undefined],
    ['file:///ci/7/a.js', undefined, {}, 'ci/7/a.js', undefined, true],
  ])('locates %s under %s of %j', async (uri, base, originalUriBaseIds, ...expected) => {
    const finding = await findingOf({ locations: [place(uri, base)] }, { originalUriBaseIds });
    expect([finding?.location, finding?.formerLocation, finding?.hit?.isPathAbsolute]).toEqual(expected);
  });

  it('gives the same hit whatever the checkout folder and the line', () =>
    fc.assert(
      fc.asyncProperty(
        fc.stringMatching(/^[a-z]{1,8}(\/[a-z]{1,8}){0,3}$/),
        fc.integer({ min: 1, max: 9999 }),
        async (folder, line) => {
          const at = (root: string, startLine: number) =>
            findingOf(
              {
                message: { text: `Input from line ${startLine} of /${root}/b.js` },
                locations: [
                  place(`file:///${root}/a.js`, undefined, {
                    startLine,
                    snippet: { text: `${' '.repeat(startLine % 9)}run(q)` },
                  }),
                ],
              },
              { originalUriBaseIds: { SRCROOT: { uri: `file:///${root}/` } } },
            );
          const hit = { ...(await at('ci', 1))?.hit, line, snippet: expect.any(String) as string };
          expect(await at(folder, line)).toMatchObject({ location: 'a.js', hit });
        },
      ),
      { seed: 14, numRuns: 30 },
    ));

  it.each([
    [{ partialFingerprints: { primaryLocationLineHash: 'a1:1' } }, true],
    [{ fingerprints: { 'row/v1': { value: 'a1' } } }, true],
    [{ fingerprints: { 'matchBasedId/v1': 'requires login' } }, false],
    [{ fingerprints: { id: 'a.js:R1:4' } }, false],
    [
      { partialFingerprints: { commitSha: 'a1', author: 'Ann', email: 'a@example.com', date: '2026' } },
      false,
    ],
  ])('judges whether %j is a fingerprint', async (fields, isOne) => {
    expect((await findingOf(fields))?.hit?.fingerprint !== undefined).toBe(isOne);
  });

  it("makes no hash of a secret's text", async () => {
    const hitOf = async (text: string) =>
      (
        await findingOf({
          ruleId: 'secret-key',
          message: { text },
          locations: [place('a.js', undefined, { snippet: { text } })],
        })
      )?.hit;
    expect(await hitOf('hunter')).toEqual(await hitOf('gatherer'));
  });

  it('makes a finding of each location, and counts the result once', async () => {
    const report = await read(
      logOf({ results: [resultOf({ locations: ['a.js', 'b.js', 'a.js'].map((uri) => place(uri)) })] }),
    );
    expect(report.findings.map(({ location }) => location)).toEqual(['a.js', 'b.js']);
    expect(summarise(report).totalFindings).toBe(1);
  });

  it.each([
    [{ kind: 'inSource' }, { state: 'accepted', statement: 'suppressed in the source' }],
    [
      { status: 'accepted', justification: 'False positive' },
      { state: 'dismissed', statement: 'suppressed: False positive' },
    ],
    [
      { justification: 'password=hunter2' },
      { state: 'accepted', statement: 'suppressed: password=[redacted]' },
    ],
    [{ status: 'underReview' }, undefined],
    [{ status: 'rejected' }, undefined],
  ])('reads the suppression %j', async (entry, suppression) => {
    const { findings, suppressed = [] } = await read(
      logOf({ results: [resultOf({ suppressions: [entry] })] }),
    );
    expect([...findings, ...suppressed].map((finding) => finding.suppression)).toEqual([suppression]);
  });

  it.each([
    [{ properties: { 'security-severity': '9.1' } }, 'critical', undefined],
    [{ properties: { 'security-severity': 'Important' }, level: 'note' }, 'high', undefined],
    [
      { properties: { 'security-severity': '0.0' }, message: { text: 'Package: zlib\nSeverity: UNKNOWN' } },
      'info',
      true,
    ],
  ])('rates %j', async (fields, severity, unrated) => {
    const finding = await findingOf(fields);
    expect([finding?.severity, finding?.detection?.unrated]).toEqual([severity, unrated]);
  });
});
