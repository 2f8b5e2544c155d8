import { eventually, serveTrisage, spawnTrisage, WORKSPACE_ROOT } from '@trisage/testing';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let folder: string;
let env: Record<string, string>;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'trisage-test-'));
  env = {
    TMPDIR: folder,
    TRISAGE_DATA_DIR: join(folder, 'own-data'),
    DATABASE_URL: 'refused if it were read',
    TRISAGE_LOCAL_PORT: '0',
    TRISAGE_INTEL_PORT: '0',
  };
});
afterEach(() => rm(folder, { recursive: true, force: true }));

it("serves marked samples at the addresses that it prints, away from the user's data, and cleans up", async () => {
  const demo = await serveTrisage(env, ['demo']);
  try {
    await eventually(() => expect(demo.output.stdout).toContain('Bearer'));
    const hints = [...demo.output.stdout.matchAll(/curl (?:-H 'Authorization: (.+?)' )?'?(http[^'\s]+)/g)];
    expect(hints).toHaveLength(2);
    for (const [, authorization = '', url = ''] of hints) {
      const answer = await fetch(url, { headers: { authorization } });
      expect([answer.status, answer.headers.get('x-trisage-sample-data')]).toEqual([200, '1']);
      expect(await answer.text()).toContain('CVE-2021-44228');
    }
    // The pages' types come from these copies. `npm run openapi` renews them.
    for (const [name, { url }] of Object.entries({ 'local-app': demo.local, 'intel-api': demo.intel })) {
      const committed = await readFile(join(WORKSPACE_ROOT, 'docs/openapi', `${name}.json`), 'utf8');
      expect(JSON.parse(await (await fetch(`${url}/openapi.json`)).text())).toEqual(JSON.parse(committed));
    }
    expect((await demo.local.post('/api/reports/generate', { type: 'executive' })).body).toContain(
      'Sample data.',
    );
  } finally {
    await demo.stop('SIGINT');
  }
  expect((await demo.finished).code).toBe(0);
  expect(await readdir(folder)).toEqual([]);
});

it('cleans up when it is stopped while its database is being created', async () => {
  const demo = spawnTrisage(['demo'], env);
  try {
    await eventually(async () =>
      expect((await readdir(folder, { recursive: true })).join()).toContain('owner.lock'),
    );
  } finally {
    await demo.stop('SIGINT');
  }
  expect(await readdir(folder)).toEqual([]);
});
