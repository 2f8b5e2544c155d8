import { Program, testDatabase } from '@trisage/testing';

const program = new Program('intel-api.js');

it('serves its routes, its pages and its guarded metrics from its own bundle, and stops cleanly on SIGTERM', async () => {
  const database = await testDatabase();
  const server = await program.serve(
    { ...database.env, TRISAGE_METRICS_TOKEN: 'scraper' },
    [],
    ['intel-api'],
  );
  try {
    expect((await server.intel.get('/openapi.json')).body.paths).toHaveProperty(['/v1/board']);
    expect((await server.intel.get('/')).body).toMatch(/^<!doctype html>/i);
    const scrape = async (path, token) => {
      const headers = token && { authorization: `Bearer ${token}` };
      return (await fetch(server.intel.url + path, { headers })).status;
    };
    const tries = [['/metrics'], ['/metrics', 'other'], ['/%6detrics'], ['/metrics', 'scraper']];
    expect(await Promise.all(tries.map((args) => scrape(...args)))).toEqual([401, 401, 401, 200]);
    expect(await server.stop()).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^intel-api .*\n$/),
      stderr: '',
    });
  } finally {
    await server.stop().finally(database.drop);
  }
});

it('exits with 2 on a bad setting, and names it', async () => {
  expect(await program.run([], { TRISAGE_LOG_LEVEL: 'loud' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('TRISAGE_LOG_LEVEL'),
  });
});
