import {
  attackBundle,
  kevCatalog,
  kevEntry,
  mispActors,
  nvdCve,
  nvdPage,
  ransomwareTable,
  runTrisage,
  serveTrisage,
  testDatabase,
} from '@trisage/testing';
import { score } from '@trisage/tris-scoring';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [ENTRY, ESCALATION, UNUSED, UNRATED] = [
  'CVE-2026-1001',
  'CVE-2026-1002',
  'CVE-2026-1003',
  'CVE-2026-1004',
];
let database, servers, authorization;

const get = (path) => servers.intel.get(path, { authorization });
const body = async (path) => (await get(path)).body;
const post = (path, json) =>
  servers.intel.send(path, {
    method: 'POST',
    headers: { authorization, ...(json && { 'content-type': 'application/json' }) },
    body: json && JSON.stringify(json),
  });
const file = (name, content) => {
  const path = join(database.dataDir, name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
};

beforeAll(async () => {
  database = await testDatabase();
  mkdirSync(join(database.dataDir, 'feeds'));
  file(
    'feeds/nvd.json',
    nvdPage([
      nvdCve({ id: ENTRY, description: 'Acme Gate allows remote attackers to execute arbitrary code.' }),
      nvdCve({
        id: ESCALATION,
        score: 7.8,
        vector: 'CVSS:3.1/AV:L/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H',
        cwes: ['CWE-269'],
        description: 'Acme Gate allows local users to gain root privileges.',
      }),
      nvdCve({ id: UNUSED }),
      nvdCve({ id: UNRATED, score: null, cwes: [], cpes: [], description: 'A flaw in Widget.' }),
    ]),
  );
  const chained = { shortDescription: `It gives root. This vulnerability can be chained with ${ENTRY}.` };
  file('feeds/kev.json', kevCatalog([kevEntry({ id: ENTRY }), kevEntry({ id: ESCALATION, ...chained })]));
  file(
    'feeds/attack.json',
    attackBundle([
      {
        id: 'G9001',
        name: 'Grey Heron',
        aliases: ['Wader'],
        uses: { T1190: `Grey Heron has exploited ${ENTRY} for access.` },
      },
      { id: 'G9002', name: 'Night Stork', aliases: ['Wader'] },
    ]),
  );
  file('feeds/misp.json', mispActors([{ name: 'Grey Heron', aliases: ['UNC 77'], country: 'ZZ' }]));
  file('feeds/Applications.md', ransomwareTable([{ cve: ESCALATION, groups: 'LockJaw' }]));
  expect((await runTrisage(['sync', '--from', join(database.dataDir, 'feeds')], database.env)).code).toBe(0);
  authorization = `Bearer ${(await runTrisage(['keys', 'issue', '--email', 'a@example.com', '--tier', 'enterprise'], database.env)).stdout.trim()}`;
  servers = await serveTrisage(database.env, ['serve', 'intel-api']);
});

afterAll(async () => {
  await servers.stop();
  await database.drop();
});

it.each(['context', 'lookup', 'actor/cve', 'chain/facts', 'chain/from'])(
  '/v1/%s wants a key and a known CVE',
  async (route) => {
    expect((await servers.intel.get(`/v1/${route}/${ENTRY}`)).status).toBe(401);
    expect(await get(`/v1/${route}/CVE-1`)).toMatchObject({ status: 400, body: { field: 'id' } });
    expect((await get(`/v1/${route}/CVE-2026-9999`)).status).toBe(404);
    expect((await get(`/v1/${route}/${UNRATED.toLowerCase()}`)).status).toBe(200);
  },
);

describe('actors', () => {
  it('are found by any name, and a shared one is ambiguous', async () => {
    const { actor } = await body('/v1/actor/resolve?name=unc-77');
    expect(actor).toMatchObject({
      name: 'Grey Heron',
      country: 'ZZ',
      sources: [expect.any(String), expect.any(String)],
    });
    expect(await body(`/v1/actor/${actor.id}`)).toEqual(actor);
    expect(await body('/v1/actor/resolve?name=wader')).toMatchObject({
      ambiguous: true,
      actor: null,
      candidates: [{}, {}],
    });
    const statuses = await Promise.all(
      ['resolve?name=nobody', 'resolve', 'nobody'].map(
        async (path) => (await get(`/v1/actor/${path}`)).status,
      ),
    );
    expect(statuses).toEqual([404, 400, 404]);
  });

  it('come with evidence where their use is documented', async () => {
    expect(await body(`/v1/actor/cve/${ENTRY}`)).toMatchObject({
      grade: 'documented',
      matches: [
        {
          actor_name: 'Grey Heron',
          match_type: 'direct_cve',
          evidence: `Grey Heron has exploited ${ENTRY} for access.`,
        },
      ],
    });
    expect((await body(`/v1/context/${ESCALATION}`)).risk.ransomware).toBe(true);
  });

  it('are guessed only on request, and a guess is no signal', async () => {
    expect(await body(`/v1/actor/cve/${UNUSED}`)).toEqual({ cve_id: UNUSED, matches: [], grade: 'none' });
    const { grade, matches } = await body(`/v1/actor/cve/${UNUSED}?include_heuristic=1`);
    expect([grade, [...new Set(matches.map(({ match_type }) => match_type))]]).toEqual([
      'heuristic',
      ['product'],
    ]);
    expect(await body(`/v1/context/${UNUSED}`)).toMatchObject({
      intel: { actors: [] },
      signals: { actors: null },
    });
  });
});

describe('chains', () => {
  it('have facts, which are null where nothing is known', async () => {
    expect(await body(`/v1/chain/facts/${ENTRY}`)).toMatchObject({
      requires: 'none',
      grants: expect.arrayContaining(['code_exec']),
      chain_role: 'entry',
      basis: 'cvss_v3',
      attack_vector: 'network',
    });
    expect(await body(`/v1/chain/facts/${UNRATED}`)).toMatchObject({
      requires: null,
      grants: [],
      basis: 'none',
      wormable: null,
    });
  });

  it('offer follow-ons, marked as derived', async () => {
    expect((await body(`/v1/chain/from/${ENTRY}?kev=1`)).candidates).toMatchObject([
      { cve_id: ESCALATION, derived: true, is_kev: 1 },
    ]);
  });

  it('are validated only by an import with evidence', async () => {
    expect(await body('/v1/chain/validated')).toEqual({ chains: [] });
    expect(await body('/v1/chain/validated?include_reported=1&include_derived=1')).toMatchObject({
      chains: [],
      reported: [{ kind: 'reported', steps: [ENTRY, ESCALATION] }],
      derived: [{ kind: 'derived', steps: [ENTRY, ESCALATION] }],
    });

    const chain = { id: 'lab-1', platform: 'Linux', steps: [ENTRY, ESCALATION] };
    const proved = { ...chain, evidence: 'Run against Gate 1.0; see the lab log.' };
    const refused = await runTrisage(
      ['chains', 'import', file('bad.json', [proved, { ...chain, id: 'lab-2' }])],
      database.env,
    );
    expect([refused.code, refused.stderr, await body('/v1/chain/validated')]).toEqual([
      2,
      expect.stringContaining('evidence'),
      { chains: [] },
    ]);

    expect((await runTrisage(['chains', 'import', file('good.json', [proved])], database.env)).code).toBe(0);
    expect((await body('/v1/chain/validated?platform=linux')).chains).toMatchObject([
      { ...chain, kind: 'validated' },
    ]);
    expect((await body('/v1/chain/validated?platform=windows')).chains).toEqual([]);
    await runTrisage(['chains', 'remove', 'lab-1'], database.env);
    expect(await body('/v1/chain/validated')).toEqual({ chains: [] });
  });
});

describe('scores', () => {
  const context = { internet_facing: true, asset_criticality: 'high' };

  it('can be worked out again from the signals', async () => {
    const { signals, risk, tris_contextual, measured_layers } = (
      await post(`/v1/context/${ENTRY}`, { context })
    ).body;
    expect(signals).toMatchObject({ actors: ['Grey Heron'], chainRole: 'entry' });
    expect([risk.tris_baseline, risk.layers, tris_contextual]).toEqual([
      score(signals).score,
      score(signals).layers,
      score(signals, context).score,
    ]);
    expect(measured_layers.slice(4)).toEqual(['intelligence', 'internet_facing', 'asset_criticality']);
    expect((await post(`/v1/context/${ENTRY}`)).body.tris_contextual).toBe(risk.tris_baseline);
    expect((await body(`/v1/lookup/${ENTRY}`)).cve).toEqual(await body(`/v1/cve/${ENTRY}`));
    const { layers, reasoning } = (await body(`/v1/context/${ENTRY}`)).risk;
    expect(await body(`/v1/lookup/${ENTRY}`)).toMatchObject({ layers, reasoning });
  });

  it('come in the order asked, with those not found apart', async () => {
    const cve_ids = [UNUSED.toLowerCase(), 'CVE-2026-9999', ENTRY, UNUSED];
    expect((await post('/v1/tris/score', { cve_ids })).body).toMatchObject({
      results: [
        { cve_id: UNUSED, tris_contextual: null },
        { cve_id: ENTRY, tris_band: 'ACT' },
      ],
      not_found: ['CVE-2026-9999'],
    });
    const [{ tris_contextual, layers }] = (await post('/v1/tris/score', { cve_ids, context })).body.results;
    expect(Object.values(layers).reduce((sum, points) => sum + points)).toBe(tris_contextual);
  });

  it.each([
    [{ cve_ids: Array(100).fill(ENTRY) }, undefined],
    [{ cve_ids: Array(101).fill(ENTRY) }, 'cve_ids'],
    [{ cve_ids: [] }, 'cve_ids'],
    [{ cve_ids: ['log4shell'] }, 'cve_ids'],
    [{}, 'cve_ids'],
    [{ cve_ids: [ENTRY], context: { reachable: 'maybe' } }, 'context.reachable'],
    [{ cve_ids: [ENTRY], context: 'prod' }, 'context'],
  ])('check the request (%#)', async (json, field) => {
    const answer = await post('/v1/tris/score', json);
    expect([answer.status, answer.body.field]).toEqual([field ? 400 : 200, field]);
  });
});
