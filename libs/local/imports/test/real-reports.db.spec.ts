import { AssetsModule } from '@trisage/local/assets';
import { ImportsModule } from '@trisage/local/imports';
import { NO_INTEL, rank, readRankInput } from '@trisage/local/ranking';
import { localServer } from '@trisage/local/server';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { createReadStream, readFileSync } from 'node:fs';
import { basename } from 'node:path';

const entries = hasSharedData()
  ? ['scans', 'more-formats'].flatMap((folder) =>
      Object.entries(JSON.parse(readFileSync(sharedPath(folder, 'expected.json'), 'utf8'))).map(
        ([file, expected]) => [`${folder}/${file}`, expected],
      ),
    )
  : [];

/** A result, cut down to what has one right answer for its file. */
function checked(result, expected) {
  const { cvesInProse = [], ...right } = expected;
  const got = { ...result, cves: result.cves.filter((id) => !cvesInProse.includes(id)) };
  return [Object.fromEntries(Object.keys(right).map((key) => [key, got[key]])), right];
}

(hasSharedData() ? describe : describe.skip)('the real reports', () => {
  const app = TestServer.use(localServer([ImportsModule, AssetsModule]));

  it('are all here', () => expect(entries).toHaveLength(139 + 43));

  for (const [file, expected] of entries) {
    it(`${file}, ranked and uploaded twice`, async () => {
      const content = readFileSync(sharedPath(file));
      const first = await app.api.upload('/api/scanner/import', basename(file), content);
      const ranking = readRankInput(basename(file), createReadStream(sharedPath(file))).then((input) =>
        rank([input], NO_INTEL, { now: new Date() }),
      );
      if (expected.error) {
        await expect(ranking).rejects.toThrow(/line \d+/);
        return expect(first).toMatchObject({
          status: 400,
          body: { error: expect.stringMatching(/line \d+/) },
        });
      }
      expect(first.status).toBe(200);
      const [got, right] = checked(first.body, expected);
      expect(got).toEqual(right);
      expect(checked((await ranking).reports[0], expected)[0]).toEqual(right);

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
});
