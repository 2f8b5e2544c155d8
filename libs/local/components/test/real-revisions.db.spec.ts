import { ComponentsModule } from '@trisage/local/components';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { eventually, hasSharedData, sbom, sharedPath } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

const recordsOf = (path) =>
  String(gunzipSync(readFileSync(sharedPath('advisories', path))))
    .trim()
    .split('\n');

(hasSharedData() ? describe : describe.skip)('real revisions of advisories', () => {
  const app = TestServer.use(localServer([ImportsModule, FindingsModule, ComponentsModule]));

  it('open findings, give them their CVEs and close them, with no second upload', async () => {
    const earlier = recordsOf('earlier/osv-revisions-2024-10-31.ndjson.gz').map((line) => JSON.parse(line));
    const ids = new Set(earlier.map(({ id }) => id));
    const later = ['npm', 'maven', 'pypi']
      .flatMap((name) => recordsOf(`matching/osv-${name}.ndjson.gz`))
      .filter((line) => ids.has(/"id":"([^"]+)"/.exec(line)[1]));
    // Each package at every version that either revision names as a bound.
    const purls = [...earlier, ...later.map((line) => JSON.parse(line))]
      .flatMap(({ affected }) => affected)
      .filter((entry) => ['npm', 'Maven', 'PyPI'].includes(entry.package.ecosystem))
      .flatMap(({ package: { purl }, ranges = [] }) =>
        ranges
          .filter(({ type }) => type !== 'GIT')
          .flatMap(({ events }) => events.map((event) => `${purl}@${Object.values(event)[0]}`)),
      );
    const byVersion = [...new Set(purls)].filter((purl) => !purl.endsWith('@0'));
    // One version of a package to a project, since an asset has one finding for all of a package's versions.
    const projects = [];
    const seen = new Map();
    for (const purl of byVersion) {
      const name = purl.slice(0, purl.lastIndexOf('@'));
      seen.set(name, (seen.get(name) ?? -1) + 1);
      (projects[seen.get(name)] ??= []).push(purl);
    }
    for (const [at, some] of projects.slice(0, 4).entries()) await app.import(sbom(`shop-${at}`, some));
    const findings = async () => (await app.get('/api/findings?state=all&limit=1000')).findings;
    expect(await findings()).toEqual([]);

    await app.sync(sharedPath('advisories/earlier'));
    await eventually(async () => expect((await findings()).length).toBeGreaterThan(50));
    const before = new Map((await findings()).map((finding) => [finding.id, finding]));

    await app.sync({ 'later.ndjson': later.join('\n') });
    await eventually(async () => {
      const after = await findings();
      expect(after.filter(({ id }) => !before.has(id)).length).toBeGreaterThan(0);
      expect(
        after.filter(({ id, cveIds }) => before.get(id)?.cveIds.length === 0 && cveIds.length > 0).length,
      ).toBeGreaterThan(0);
      expect(after.filter(({ state }) => state === 'fixed').length).toBeGreaterThan(0);
    });
  });
});
