import { ApiKeys } from '@trisage/intel/access';
import { LookupModule } from '@trisage/intel/lookup';
import { intelServer } from '@trisage/intel/server';
import { ThreatsModule } from '@trisage/intel/threats';
import {
  attackBundle,
  kevCatalog,
  kevEntry,
  mispActors,
  nvdCve,
  nvdPage,
  ransomwareTable,
} from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const [ENTRY, ESCALATION, UNUSED, UNRATED] = [
  'CVE-2026-1001',
  'CVE-2026-1002',
  'CVE-2026-1003',
  'CVE-2026-1004',
];
const app = TestServer.use(intelServer([ThreatsModule, LookupModule]));
let authorization;

const get = (path) => app.api.get(path, { authorization });
const body = async (path) => (await get(path)).body;

beforeAll(async () => {
  const files = {};
  files['nvd.json'] = nvdPage([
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
  ]);
  const chained = { shortDescription: `It gives root. This vulnerability can be chained with ${ENTRY}.` };
  files['kev.json'] = kevCatalog([kevEntry({ id: ENTRY }), kevEntry({ id: ESCALATION, ...chained })]);
  files['attack.json'] = attackBundle([
    {
      id: 'G9001',
      name: 'Grey Heron',
      aliases: ['Wader'],
      uses: { T1190: `Grey Heron has exploited ${ENTRY} for access.` },
    },
    { id: 'G9002', name: 'Night Stork', aliases: ['Wader'] },
  ]);
  files['misp.json'] = mispActors([{ name: 'Grey Heron', aliases: ['UNC 77'], country: 'ZZ' }]);
  files['Applications.md'] = ransomwareTable([{ cve: ESCALATION, groups: 'LockJaw' }]);
  await app.sync(files);
  authorization = `Bearer ${await new ApiKeys(app.platform.database, app.platform.clock).issue({ email: 'a@example.com', tier: 'enterprise' })}`;
});

it.each(['context', 'lookup', 'actor/cve', 'chain/facts', 'chain/from'])(
  '/v1/%s wants a key and a known CVE',
  async (route) => {
    expect((await app.api.get(`/v1/${route}/${ENTRY}`)).status).toBe(401);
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

  it('are reported or derived, but not validated, from the feeds alone', async () => {
    expect(await body('/v1/chain/validated')).toEqual({ chains: [] });
    expect(await body('/v1/chain/validated?include_reported=1&include_derived=1')).toMatchObject({
      chains: [],
      reported: [{ kind: 'reported', steps: [ENTRY, ESCALATION] }],
      derived: [{ kind: 'derived', steps: [ENTRY, ESCALATION] }],
    });
  });
});
