import { ApiKeys } from '@trisage/intel/access';
import { LookupModule } from '@trisage/intel/lookup';
import { intelServer } from '@trisage/intel/server';
import { eventually, examplePath } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { score } from '@trisage/tris-scoring';

const [LOG4SHELL, UNUSED] = ['CVE-2021-44228', 'CVE-2011-3374'];
const app = TestServer.use(intelServer([LookupModule]), { settings: { TRISAGE_LOG_LEVEL: 'debug' } });
let key;

const issue = (request) =>
  new ApiKeys(app.platform.database, app.platform.clock).issue({ email: 'ada@example.com', ...request });
const bearer = (token = key) => ({ authorization: `Bearer ${token}` });
const lookUp = (id, token) => app.api.get(`/v1/cve/${id}`, bearer(token));
const body = async (path) => (await app.api.get(path, bearer())).body;
const post = (path, json) => app.api.post(path, json, bearer());

beforeAll(async () => {
  await app.sync(examplePath('feeds'));
  key = await issue({ tier: 'enterprise' });
});

describe('GET /v1/cve/{id}', () => {
  it('serves a CVE named in any letter case', async () => {
    expect(await lookUp('cve-2021-44228')).toMatchObject({
      status: 200,
      body: {
        id: LOG4SHELL,
        tris_band: 'ACT',
        cvss_score: 10,
        epss_score: 0.99999,
        is_kev: 1,
        kev_date_added: '2021-12-10',
        has_public_poc: 1,
      },
    });
  });

  it('gives null for what is not known', async () => {
    expect((await lookUp('CVE-2011-3374')).body).toMatchObject({ is_kev: 0, kev_date_added: null });
  });

  it('tells a malformed id from an unknown one', async () => {
    expect(await lookUp('log4shell')).toMatchObject({
      status: 400,
      body: { error: 'invalid_request', field: 'id' },
    });
    expect(await lookUp('CVE-2099-0001')).toMatchObject({ status: 404, body: { error: 'not_found' } });
  });

  it('answers 401 to a key that is missing, unknown, expired or in the query', async () => {
    const expired = await issue({ expiresAt: new Date('2020-01-01') });
    for (const { status, headers } of [
      await app.api.get('/v1/cve/malformed'),
      await lookUp(LOG4SHELL, `cvk_${'0'.repeat(48)}`),
      await lookUp(LOG4SHELL, expired),
      await app.api.get(`/v1/cve/${LOG4SHELL}?access_token=${key}`),
    ]) {
      expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
    }
  });

  it('tells apart keys that arrive together', async () => {
    const limits = [101, 102, 103];
    const keys = await Promise.all(limits.map((perDay) => issue({ email: `${perDay}@example.com`, perDay })));
    const answers = await Promise.all([`cvk_${'1'.repeat(48)}`, ...keys].map((one) => lookUp(UNUSED, one)));
    expect(answers.map(({ headers }) => Number(headers.get('x-ratelimit-limit-day')))).toEqual([
      0,
      ...limits,
    ]);
  });

  it('answers 403 to an admin key', async () => {
    const admin = await issue({ scope: 'admin' });
    expect(await lookUp(LOG4SHELL, admin)).toMatchObject({
      status: 403,
      body: { error: 'forbidden' },
    });
  });

  it('logs the request, but never a key', async () => {
    const { headers } = await lookUp(`${LOG4SHELL}?key=${key}`);
    await eventually(() => expect(app.log).toContain(headers.get('x-request-id')));
    expect(app.log).not.toContain('cvk_');
  });
});

describe('scores', () => {
  const context = { internet_facing: true, asset_criticality: 'high' };

  it('can be worked out again from the signals', async () => {
    const { signals, risk, tris_contextual, measured_layers } = (
      await post(`/v1/context/${LOG4SHELL}`, { context })
    ).body;
    expect(signals).toMatchObject({
      actors: expect.arrayContaining([expect.any(String)]),
      chainRole: 'entry',
    });
    expect([risk.tris_baseline, risk.layers, tris_contextual]).toEqual([
      score(signals).score,
      score(signals).layers,
      score(signals, context).score,
    ]);
    expect(measured_layers.slice(4)).toEqual(['intelligence', 'internet_facing', 'asset_criticality']);
    expect((await post(`/v1/context/${LOG4SHELL}`)).body.tris_contextual).toBe(risk.tris_baseline);
    expect((await body(`/v1/lookup/${LOG4SHELL}`)).cve).toEqual(await body(`/v1/cve/${LOG4SHELL}`));
    const { layers, reasoning } = (await body(`/v1/context/${LOG4SHELL}`)).risk;
    expect(await body(`/v1/lookup/${LOG4SHELL}`)).toMatchObject({ layers, reasoning });
  });

  it('come in the order asked, with those not found apart', async () => {
    const cve_ids = [UNUSED.toLowerCase(), 'CVE-2026-9999', LOG4SHELL, UNUSED];
    expect((await post('/v1/tris/score', { cve_ids })).body).toMatchObject({
      results: [
        { cve_id: UNUSED, tris_contextual: null },
        { cve_id: LOG4SHELL, tris_band: 'ACT' },
      ],
      not_found: ['CVE-2026-9999'],
    });
    const [{ tris_contextual, layers }] = (await post('/v1/tris/score', { cve_ids, context })).body.results;
    expect(Object.values(layers).reduce((sum, points) => sum + points)).toBe(tris_contextual);
  });

  it.each([
    [{ cve_ids: Array(100).fill(LOG4SHELL) }, undefined],
    [{ cve_ids: Array(101).fill(LOG4SHELL) }, 'cve_ids'],
    [{ cve_ids: [] }, 'cve_ids'],
    [{ cve_ids: ['log4shell'] }, 'cve_ids'],
    [{}, 'cve_ids'],
    [{ cve_ids: [LOG4SHELL], context: { reachable: 'maybe' } }, 'context.reachable'],
    [{ cve_ids: [LOG4SHELL], context: 'prod' }, 'context'],
  ])('check the request (%#)', async (json, field) => {
    const answer = await post('/v1/tris/score', json);
    expect([answer.status, answer.body.field]).toEqual([field ? 400 : 200, field]);
  });
});
