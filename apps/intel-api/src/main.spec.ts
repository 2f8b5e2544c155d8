import { Program, testDatabase, testServerBundle } from '@trisage/testing';

testServerBundle('intel-api', '/v1/board');

it('gives its metrics only for the token, once one is set', async () => {
  const database = await testDatabase();
  const env = { ...database.env, TRISAGE_METRICS_TOKEN: 'scraper' };
  const server = await new Program('intel-api.js').serve(env, [], ['intel-api']);
  try {
    const scrape = async (path, token) => {
      const headers = token && { authorization: `Bearer ${token}` };
      return (await fetch(server.intel.url + path, { headers })).status;
    };
    const tries = [['/metrics'], ['/metrics', 'other'], ['/%6detrics'], ['/metrics', 'scraper']];
    expect(await Promise.all(tries.map((args) => scrape(...args)))).toEqual([401, 401, 401, 200]);
  } finally {
    await server.stop().finally(database.drop);
  }
});
