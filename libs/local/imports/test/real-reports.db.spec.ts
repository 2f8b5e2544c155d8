import { hasSharedData, LocalAppDriver, runTrisage, sharedPath } from '@trisage/testing';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const entries = hasSharedData()
  ? Object.entries(JSON.parse(readFileSync(sharedPath('scans/expected.json'), 'utf8')))
  : [];

/** A result, cut down to what has one right answer for its file. */
function checked(result, expected) {
  const { cvesInProse = [], ...right } = expected;
  const got = { ...result, cves: result.cves.filter((id) => !cvesInProse.includes(id)) };
  return [Object.fromEntries(Object.keys(right).map((key) => [key, got[key]])), right];
}

(hasSharedData() ? describe : describe.skip)('the real reports', () => {
  let app;
  beforeAll(async () => (app = await LocalAppDriver.start()));
  afterAll(() => app.stop());

  it('are all here', () => expect(entries).toHaveLength(139));

  for (const [file, expected] of entries) {
    it(`${file}, uploaded twice`, async () => {
      const content = readFileSync(sharedPath('scans', file));
      const first = await app.api.upload('/api/scanner/import', basename(file), content);
      if (expected.error)
        return expect(first).toMatchObject({
          status: 400,
          body: { error: expect.stringMatching(/line \d+/) },
        });
      expect(first.status).toBe(200);
      const [got, right] = checked(first.body, expected);
      expect(got).toEqual(right);

      const path = `/api/assets/import?filename=${encodeURIComponent(basename(file))}`;
      const second = await app.api.send(path, { method: 'POST', body: content });
      expect(second.body).toMatchObject({
        new: 0,
        fixed: 0,
        reopened: 0,
        totalFindings: first.body.totalFindings,
      });
      const detail = await app.get(`/api/scanner/imports/${second.body.importId}?limit=1000`);
      expect([detail.cves, detail.findings.length]).toEqual([first.body.cves, Math.min(detail.total, 1000)]);
      expect(detail.total).toBeGreaterThanOrEqual(first.body.totalFindings);
    });
  }

  it('give the same through rank', async () => {
    const good = entries.filter(([, expected]) => !expected.error);
    const { stdout } = await runTrisage(
      ['rank', '--json', ...good.map(([file]) => sharedPath('scans', file))],
      app.database.env,
    );
    const { reports } = JSON.parse(stdout);
    const pairs = good.map(([, expected], index) => checked(reports[index], expected));
    expect(pairs.map(([got]) => got)).toEqual(pairs.map(([, right]) => right));

    for (const [file] of entries.filter(([, expected]) => expected.error)) {
      expect(await runTrisage(['rank', '--json', sharedPath('scans', file)], app.database.env)).toMatchObject(
        { code: 2, stdout: '' },
      );
    }
  });
});
