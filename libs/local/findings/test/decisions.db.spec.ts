import { AssetsModule } from '@trisage/local/assets';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { daysAgo, eventually, grypeReport, nessusReport, trivyReport, vexDocument } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const app = TestServer.use(localServer([ImportsModule, AssetsModule, FindingsModule]));

const FLAW = { id: 'CVE-2099-0001', fixed: '2.0.0' };
const build = (image, days, flaws = [FLAW]) =>
  app.import(trivyReport(daysAgo(days), `${image}:${days}`, flaws));
const first = async (image) => (await app.findings(image))[0];
const decide = async (image, body) => app.post(`/api/findings/${(await first(image)).id}`, body);
const changes = async (query) => (await app.get(`/api/changes?${query}`)).changes;

describe('a decision', () => {
  it.each(['accepted', 'dismissed'])(
    'to have it %s survives re-imports, version bumps, a fix and a restart',
    async (state) => {
      const image = `survives/${state}`;
      await build(image, 9);
      await decide(image, { state, reason: 'Not reachable.', assignee: 'Platform', ticket: 'SEC-1' });
      await build(image, 9);
      await build(image, 8, [{ ...FLAW, installed: '1.5.0' }]);
      await build(image, 7, []);
      expect((await first(image)).state).toBe('fixed');
      await app.import(grypeReport(daysAgo(6), `${image}:6`, [FLAW]));
      await app.restart();
      expect(await app.findings(image)).toMatchObject([
        { state, assignee: 'Platform', ticket: 'SEC-1', decision: { reason: 'Not reachable.' } },
      ]);
      expect((await app.get(`/api/findings?asset=${image}`)).total).toBe(0);
    },
  );

  it('is extended for the same reason, and in bulk skips the findings that cannot take it', async () => {
    const others = ['b', 'c'].map((name, at) => ({ id: `CVE-2099-000${at + 2}`, name }));
    await build('extended/app', 9, [FLAW, ...others]);
    const ids = (await app.findings('extended/app')).map(({ id }) => id).sort((a, b) => a - b);
    await app.post('/api/findings/batch', { ids, state: 'accepted', reason: 'Isolated.' });
    await build('extended/app', 8, [FLAW, others[0]]);
    const fixed = (await app.findings('extended/app')).find(({ state }) => state === 'fixed');
    const accepted = async () => (await app.get('/api/findings?asset=extended/app&state=accepted')).findings;

    const extension = { ids, expiresAt: '2099-01-31' };
    expect((await app.api.post('/api/findings/batch', extension)).status).toBe(400);
    const skipping = {
      updated: 2,
      requested: 0,
      requestIds: [],
      skipped: [{ id: fixed.id, reason: expect.stringContaining('is fixed') }],
    };
    expect(await app.post('/api/findings/batch', { ...extension, skipInapplicable: true })).toEqual(skipping);
    const decision = { reason: 'Isolated.', expiresAt: '2099-01-31T23:59:59.999Z' };
    expect(await accepted()).toMatchObject([{ decision }, { decision }]);

    expect(await app.post('/api/findings/batch', { ids, state: 'open', skipInapplicable: true })).toEqual(
      skipping,
    );
    expect(await accepted()).toEqual([]);
    expect(await app.post('/api/findings/batch', { ...extension, skipInapplicable: true })).toMatchObject({
      updated: 0,
    });
  });

  it('lapses at its expiry, with notice beforehand', async () => {
    await build('expires/app', 9);
    await decide('expires/app', {
      state: 'accepted',
      reason: 'Until the freeze ends.',
      expiresAt: daysAgo(-15),
    });
    expect(await changes('asset=expires/app&type=acceptance_expiring')).toEqual([]);
    await decide('expires/app', {
      state: 'accepted',
      reason: 'Until the freeze ends.',
      expiresAt: daysAgo(-13),
    });
    expect(await changes('asset=expires/app&type=acceptance_expiring')).toHaveLength(1);

    await decide('expires/app', {
      state: 'accepted',
      reason: 'A moment.',
      expiresAt: new Date(Date.now() + 3_000).toISOString(),
    });
    await eventually(async () =>
      expect(await first('expires/app')).toMatchObject({ state: 'open', decision: null }),
    );
    expect(await changes('asset=expires/app&type=decision_ended')).toMatchObject([
      { reason: expect.stringContaining('expired') },
    ]);
  });

  it('lapses when the CVE enters KEV, and can be made again knowing that', async () => {
    await build('kev/app', 9, [{ id: 'CVE-2099-0800' }]);
    await decide('kev/app', { state: 'dismissed', reason: 'Looks harmless.' });
    await app.addToKev('CVE-2099-0800');
    expect(await first('kev/app')).toMatchObject({ state: 'open', band: 'ACT' });
    expect((await changes('asset=kev/app')).slice(0, 3)).toMatchObject([
      { type: 'decision_ended', reason: 'It is no longer dismissed: CVE-2099-0800 entered KEV.' },
      { type: 'entered_act' },
      { type: 'entered_kev' },
    ]);
    await decide('kev/app', { state: 'accepted', reason: 'Behind a gateway.' });
    await app.addToKev('CVE-2099-0801');
    expect((await first('kev/app')).state).toBe('accepted');
  });

  it('can be withdrawn, and leaves the assignee alone', async () => {
    await build('withdraw/app', 9);
    await decide('withdraw/app', { state: 'dismissed', reason: 'Oops.', assignee: 'Web' });
    expect(await decide('withdraw/app', { state: 'open' })).toMatchObject({ state: 'open', assignee: 'Web' });
    expect(await decide('withdraw/app', { assignee: null })).toMatchObject({ assignee: null });
  });

  it.each([
    [{ state: 'accepted' }, 'reason'],
    [{ state: 'dismissed', reason: '  ' }, 'reason'],
    [{ state: 'fixed', reason: 'Trust me.' }, 'state'],
    [{ reason: 'For what?' }, 'state'],
    [{ state: 'accepted', reason: 'r', expiresAt: '2020-01-01' }, 'expiresAt'],
    [{ state: 'accepted', reason: 'r', expiresAt: '01/02/2099' }, 'expiresAt'],
    [{ state: 'accepted', reason: 'r', tag: 'unknown' }, 'tag'],
    [{ asignee: 'Web' }, 'asignee'],
  ])('of %j is refused, naming %s', async (body, field) => {
    await build('refused/app', 9);
    expect(await app.api.post(`/api/findings/${(await first('refused/app')).id}`, body)).toMatchObject({
      status: 400,
      body: { field },
    });
    expect((await first('refused/app')).state).toBe('open');
  });
});

it(
  'covers a rule across a tag, also on assets that get the tag later, until it is ended',
  app.isolated(async () => {
    const tag = async (image) => app.post(`/api/assets/${(await first(image)).assetId}`, { tags: ['Lab'] });
    const states = () =>
      Promise.all(['lab/a', 'lab/b', 'lab/c'].map(async (image) => (await first(image)).state));
    for (const image of ['lab/a', 'lab/b', 'lab/c']) await build(image, 9);
    await tag('lab/a');
    await tag('lab/b');
    const { decision } = await decide('lab/a', { state: 'accepted', reason: 'No data there.', tag: 'LAB' });
    expect(await states()).toEqual(['accepted', 'accepted', 'open']);
    await tag('lab/c');
    expect(await states()).toEqual(['accepted', 'accepted', 'accepted']);
    expect((await app.api.post(`/api/findings/${(await first('lab/c')).id}`, { state: 'open' })).status).toBe(
      400,
    );

    expect((await app.get('/api/exceptions')).exceptions).toMatchObject([
      { tag: 'lab', rules: [{ rule: FLAW.id }] },
    ]);
    await app.api.delete(`/api/exceptions/${decision.exceptionId}`);
    expect(await states()).toEqual(['open', 'open', 'open']);
  }),
);

describe('OpenVEX', () => {
  app.resetAfter('each');
  const cleared = (name, ...products) => ({
    vulnerability: { name },
    products: products.map((product) => (typeof product === 'string' ? { '@id': product } : product)),
    status: 'not_affected',
    justification: 'vulnerable_code_not_in_execute_path',
  });

  it('dismisses what it clears, and lists the statements that matched nothing', async () => {
    await build('vex/app', 9, [
      { id: 'CVE-2099-0901', name: 'left' },
      { id: 'CVE-2099-0902', name: 'right' },
    ]);
    const result = await app.post(
      '/api/vex',
      vexDocument([
        cleared('cve-2099-0901', 'pkg:npm/left@1.0.0'),
        cleared('CVE-2099-0902', 'pkg:npm/right@9.9.9'),
        cleared('CVE-2099-0903', 'pkg:npm/left'),
      ]),
    );
    expect(result).toMatchObject({
      statements: 3,
      matched: 1,
      dismissed: 1,
      unmatched: [{ statement: 2 }, { statement: 3 }],
    });
    expect((await app.findings('vex/app')).map(({ state }) => state)).toEqual(['dismissed', 'open']);

    const withdrawn = {
      ...cleared('CVE-2099-0901', 'pkg:npm/left'),
      status: 'affected',
      action_statement: 'Upgrade.',
    };
    expect(await app.post('/api/vex', vexDocument([withdrawn]))).toMatchObject({ reopened: 1 });
  });

  it('exports decisions that, read back, dismiss just the same findings', async () => {
    const flaws = [
      { id: 'CVE-2099-0911', name: '@scope/a' },
      { id: 'CVE-2099-0911', name: 'b' },
      { id: 'CVE-2099-0912', name: 'c' },
    ];
    await build('registry.test:5000/trip/app', 9, flaws);
    await build('trip/other', 9, flaws);
    const [a, , c] = await app.findings('registry.test:5000/trip/app');
    await app.post(`/api/findings/${a.id}`, {
      state: 'dismissed',
      reason: 'Never loaded.',
      justification: 'component_not_present',
    });
    await app.post(`/api/findings/${c.id}`, {
      state: 'accepted',
      reason: 'Low value.',
      expiresAt: '2099-01-31',
    });
    const document = await app.get(`/api/vex?asset=${a.assetId}`);
    expect(document.statements).toMatchObject([
      { status: 'not_affected', justification: 'component_not_present', impact_statement: 'Never loaded.' },
      { status: 'affected', action_statement: 'Risk accepted until 2099-01-31: Low value.' },
    ]);

    await app.post(`/api/findings/${a.id}`, { state: 'open' });
    expect(await app.post('/api/vex', document)).toMatchObject({ dismissed: 1, reopened: 0, unmatched: [] });
    expect((await app.get(`/api/findings/${a.id}`)).state).toBe('dismissed');
  });

  it("does not clear production with a statement about a pull request's build", async () => {
    const [shared, own] = [
      { id: 'CVE-2099-0941', name: 'a' },
      { id: 'CVE-2099-0942', name: 'b' },
    ];
    await app.import(trivyReport(daysAgo(9), 'vex/lines:1.0', [shared]));
    await app.import(trivyReport(daysAgo(8), 'vex/lines:pr-7', [shared, own]));
    const statements = [shared, own].map(({ id }) => cleared(id, 'pkg:oci/lines?tag=pr-7'));
    expect(await app.post('/api/vex', vexDocument(statements))).toMatchObject({
      dismissed: 1,
      unmatched: [{ statement: 1, reason: expect.stringContaining('one build') }],
    });
    expect((await app.get('/api/vex?asset=vex/lines')).statements).toMatchObject([
      { products: [{ '@id': 'pkg:oci/lines?repository_url=index.docker.io/vex/lines' }] },
    ]);
  });

  it('changes nothing if one statement is malformed', async () => {
    await build('bad-vex/app', 9, [{ id: 'CVE-2099-0921' }]);
    const answer = await app.api.post(
      '/api/vex',
      vexDocument([
        cleared('CVE-2099-0921', 'pkg:npm/gate'),
        { vulnerability: 'CVE-2099-0921', status: 'fine' },
      ]),
    );
    expect(answer).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(/statement 2: its status/) },
    });
    expect((await first('bad-vex/app')).state).toBe('open');
  });
});

describe('an override', () => {
  const sum = (layers) => Object.values(layers).reduce((total, points) => total + points);
  const refusal = async (image, body) =>
    (await app.api.post(`/api/findings/${(await first(image)).id}`, body)).body.error;

  it('sets the band and its deadline, survives re-imports, and is shown and audited', async () => {
    await build('override/up', 9);
    const computed = await first('override/up');
    const raised = await decide('override/up', { band: 'act', reason: 'It guards the payment keys.' });
    expect(raised).toMatchObject({
      band: 'ACT',
      score: 80,
      override: { band: 'ACT', by: 'local user', computedBand: computed.band, computedScore: computed.score },
      reasoning: expect.stringContaining('It guards the payment keys.'),
    });
    expect(sum(raised.layers)).toBe(80);
    // The stricter clock starts now, so the finding is not made overdue in the past.
    expect(Date.parse(raised.dueAt) - Date.parse(raised.override.at)).toBe(72 * 3_600_000);

    await build('override/up', 8, [{ ...FLAW, installed: '1.5.0' }]);
    await build('override/up', 20);
    await decide('override/up', { assignee: 'Payments' });
    expect(await app.get('/api/findings?asset=override/up&band=ACT')).toMatchObject({
      findings: [{ id: computed.id, dueAt: raised.dueAt, override: raised.override }],
    });
    expect(await app.get('/api/fixes?asset=override/up')).toMatchObject({ fixes: [{ band: 'ACT' }] });
    expect(await changes('asset=override/up&type=overridden')).toHaveLength(1);
    expect(JSON.stringify(await app.get('/api/audit?action=finding.override'))).toContain('payment keys');

    expect(await decide('override/up', { band: null })).toMatchObject({
      band: computed.band,
      override: null,
    });
  });

  it('moves a deadline either way, until the CVE enters KEV', async () => {
    await build('override/later', 9, [{ id: 'CVE-2099-0077' }]);
    const dueAt = daysAgo(-200);
    await decide('override/later', { band: 'MONITOR', dueAt, reason: 'Replaced in the spring.' });
    expect(await first('override/later')).toMatchObject({
      band: 'MONITOR',
      score: 39,
      dueAt,
      dueRule: expect.stringContaining('Override'),
    });
    await app.addToKev('CVE-2099-0077');
    await eventually(async () =>
      expect(await first('override/later')).toMatchObject({ band: 'ACT', override: null }),
    );
    expect(await changes('asset=override/later&type=override_ended')).toHaveLength(1);
  });

  it('needs a reason, and a deadline in the future', async () => {
    await build('override/refused', 9);
    expect(await refusal('override/refused', { band: 'ACT' })).toContain('only with a reason');
    expect(await refusal('override/refused', { dueAt: daysAgo(1), reason: 'Now.' })).toContain(
      'in the future',
    );
    expect((await first('override/refused')).override).toBeNull();
  });
});

describe('the filters', () => {
  const titles = async (query) =>
    (await app.get(`/api/findings?tag=filtered&${query}`)).findings
      .map(({ title }) => title)
      .sort()
      .join(' ');
  let assetId;

  beforeAll(async () => {
    const items = [
      { plugin: 1, title: 'Own', severity: 4, solution: 'Patch it.' },
      { plugin: 2, title: 'Given', severity: 2, solution: 'Patch that.' },
      { plugin: 3, title: 'Note', severity: 0 },
    ];
    await app.import(nessusReport(daysAgo(9), [{ fqdn: 'filtered.test', items }]));
    const given = (await app.findings('filtered.test')).find(({ title }) => title === 'Given');
    ({ assetId } = given);
    const lookalike = `${assetId}.113.0.203.filtered.test`;
    await app.import(
      nessusReport(daysAgo(9), [
        { fqdn: lookalike, items: [{ plugin: 4, title: 'Stray', severity: 1, solution: 'Patch more.' }] },
      ]),
    );
    await build('filtered/app', 9, [{ id: 'CVE-2099-0077', severity: 'UNKNOWN' }]);
    const ids = (await app.assets('filtered')).map(({ id }) => id);
    await app.post('/api/assets/batch', { ids, addTags: ['filtered'] });
    await app.post(`/api/assets/${assetId}`, { owner: 'Équipe web' });
    await app.post(`/api/findings/${given.id}`, { assignee: 'Ada Lovelace' });
  });

  it.each([
    ['severity=critical', /^Own$/],
    ['severity=info', /^Note$/],
    ['severity=unknown', /^Flaw in gate$/],
    ['scanner=nessus', /^Given Own Stray$/],
    ['fixable=1', /^Given Own Stray$/],
    ['fixable=0&scanner=nessus', /^$/],
    ['assignee=love', /^Given$/],
    ['assignee=équipe', /^Own$/],
    ['team=équipe', /^Given Own$/],
    ['team=Ada', /^$/],
    ['unowned=1&scanner=nessus', /^Stray$/],
    ['unowned=0', /^Given Own$/],
  ])('take %s', async (query, expected) => expect(await titles(query)).toMatch(expected));

  it('count what they list, apply to the fix plan, and suggest names', async () => {
    expect((await app.get('/api/findings?assignee=love')).total).toBe(1);
    expect((await app.get('/api/fixes?assignee=love')).total).toBe(1);
    expect((await app.get('/api/fixes?team=équipe')).total).toBe(2);
    const { owners, assignees, tags } = await app.get('/api/findings/names');
    expect([owners.includes('Équipe web'), owners.includes('Ada Lovelace')]).toEqual([true, false]);
    expect([assignees.includes('Ada Lovelace'), tags.includes('filtered')]).toEqual([true, true]);
  });

  it("do not take an asset's id for another host's short name", async () => {
    expect(await titles(`asset=${assetId}`)).toBe('Given Own');
    expect((await app.get(`/api/fixes?asset=${assetId}`)).fixes.flatMap(({ assets }) => assets)).toEqual([
      'filtered.test',
      'filtered.test',
    ]);
  });
});
