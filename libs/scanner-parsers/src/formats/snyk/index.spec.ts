import { coverageOf, readPages, read } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

const entry = {
  id: 'SNYK-JS-A-1',
  name: 'a',
  packageName: 'a',
  version: '1.0.0',
  from: ['shop'],
  severity: 'high',
  packageManager: 'npm',
  fixedIn: ['1.0.1'],
};
const project = {
  vulnerabilities: [entry],
  ok: false,
  dependencyCount: 1,
  projectName: 'shop',
  displayTargetFile: 'package-lock.json',
};

it('counts a flaw once for all its paths, and keeps what is ignored on all of them apart', async () => {
  const ignore = [
    entry,
    { ...entry, id: 'SNYK-JS-A-2', filtered: { ignored: [{ reasonType: 'not-vulnerable' }] } },
  ];
  const report = await read({
    ...project,
    vulnerabilities: [entry, entry, { ...entry, id: 'x', type: 'license' }],
    filtered: { ignore },
    severityThreshold: 'high',
  });
  expect(report.findings).toMatchObject([
    { rule: 'SNYK-JS-A-1', fixedVersion: '1.0.1', package: { path: 'package-lock.json' } },
  ]);
  expect(report.suppressed).toMatchObject([{ rule: 'SNYK-JS-A-2', suppression: { state: 'dismissed' } }]);
  expect(coverageOf(report)[0].extent).toEqual({
    severities: ['critical', 'high'],
    scannedFiles: ['package-lock.json'],
  });
});

it.each([
  ['acme/shop:1.2/shop', 'acme/shop', '1.2'],
  ['registry.test:5000/shop:1.2/shop', 'registry.test:5000/shop', '1.2'],
  ['nginx:1.25', 'nginx', '1.25'],
])('names the image of %s', async (path, name, tag) => {
  const report = await read({ ...project, projectName: `docker-image|${name}`, path });
  expect(coverageOf(report)[0].asset).toMatchObject({ kind: 'image', name, attributes: { tag } });
});

it('says that one of the projects failed', async () => {
  expect((await read([project, { ok: false, error: 'No lockfile', path: 'api' }])).warnings).toEqual([
    SHORTFALLS.failed,
  ]);
});

it.each([
  [{ self: '/rest/orgs/1/issues?version=2024-10-15&limit=10' }, []],
  [{ self: '/rest/orgs/1/issues?limit=10', next: '/rest/orgs/1/issues?starting_after=a' }, [SHORTFALLS.page]],
  [{ self: '/rest/orgs/1/issues?starting_after=a' }, [SHORTFALLS.page]],
  [{ self: '/rest/orgs/1/issues?effective_severity_level=high' }, [SHORTFALLS.filtered]],
])("reads the API's links %j", async (links, warnings) => {
  const report = await read({
    jsonapi: {},
    links,
    data: [{ attributes: { key: 'SNYK-JS-A-1', status: 'open', effective_severity_level: 'high' } }],
  });
  expect([report.warnings, coverageOf(report)[0].extent?.isIncomplete]).toEqual([
    warnings,
    warnings.length > 0 || undefined,
  ]);
});

it.each([
  ['', 'a', 'b', undefined],
  ['', 'b', undefined, { isIncomplete: true }],
])('follows the cursors %j, %j and %j from page to page', async (...cursors) => {
  const extent = cursors.pop();
  const link = (cursor) => cursor !== undefined && `/rest/orgs/1/issues?limit=1&starting_after=${cursor}`;
  const pageAt = (cursor) => ({
    jsonapi: {},
    links: { self: link(cursor), next: link({ '': 'a', a: 'b' }[cursor]) },
    data: [{ attributes: { key: `SNYK-JS-A-1${cursor}`, effective_severity_level: 'high' } }],
  });
  const report = await readPages(...cursors.filter((one) => one !== undefined).map(pageAt));
  expect(coverageOf(report)[0].extent).toEqual(extent);
});

it('does not take a project with no dependencies for a clean one', async () => {
  const report = await read({ ...project, vulnerabilities: [], ok: true, dependencyCount: 0 });
  expect(coverageOf(report)[0].extent.isUnproven).toBe(true);
});
