import { localServer } from '@trisage/local/server';
import { TestProvider } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const OWNER = { 'x-access-token': 'a-token-of-some-length' };
const PASSWORD = 'a long enough password';
const app = TestServer.use(localServer([]), {
  settings: { TRISAGE_LOG_LEVEL: 'warn', TRISAGE_ACCESS_TOKEN: OWNER['x-access-token'] },
});

const asOwner = async (path, body) => (await app.api.post(path, body, OWNER)).body;
const cookieOf = ({ headers }) => ({ cookie: headers.getSetCookie().at(-1).split(';')[0] });
const accept = ({ invitationUrl }, password = PASSWORD) =>
  app.api.post('/auth/invitation', { token: invitationUrl.split('#')[1], password });
const signIn = ({ email }, password = PASSWORD) => app.api.post('/auth/sign-in', { email, password });
const statusOf = async (headers, server = app) => (await server.api.get('/api/me', headers)).status;
const invite = (name, grant = { role: 'admin' }) =>
  asOwner('/api/users', { name, email: `${name}@example.com`, ...grant });
const tokenMadeBy = async (headers, name) => ({
  'x-access-token': (await app.api.post('/api/tokens', { name, role: 'admin' }, headers)).body.token,
});

it('lets an invited user choose a password once, sign in and sign out', async () => {
  const ann = await invite('Ann', { role: 'triage', teams: ['Web'] });
  expect((await signIn(ann)).status).toBe(401);
  expect(await accept(ann, 'too short')).toMatchObject({ status: 400, body: { field: 'password' } });
  expect((await accept(ann)).headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax$/);
  expect(await accept(ann)).toMatchObject({ status: 400, body: { field: 'token' } });
  expect((await signIn(ann, 'another long password')).status).toBe(401);

  const session = cookieOf(await signIn(ann));
  expect((await app.api.get('/api/me', session)).body).toMatchObject({
    name: 'Ann',
    teams: ['Web'],
    mustAsk: true,
  });
  expect((await app.api.get('/api/users', session)).status).toBe(403);
  await asOwner(`/api/users/${ann.id}`, { role: 'read', teams: null });
  expect((await app.api.get('/api/me', session)).body).toMatchObject({ role: 'read', teams: null });
  await app.api.post('/auth/sign-out', undefined, session);
  expect(await statusOf(session)).toBe(401);
});

it('ends the old password and its sessions when a new link is used', async () => {
  const bea = await invite('Bea');
  const session = cookieOf(await accept(bea));
  await accept(await asOwner(`/api/users/${bea.id}/invitation`), 'the new long password');
  expect([await statusOf(session), (await signIn(bea)).status]).toEqual([401, 401]);
});

it('refuses a change that another site asks for with the cookie', async () => {
  const cal = await invite('Cal');
  const session = cookieOf(await accept(cal));
  const issue = async (from) =>
    (await app.api.post('/api/tokens', { name: 'asked', role: 'read' }, { ...session, ...from })).status;
  expect(await issue({ origin: 'https://example.com' })).toBe(403);
  expect(await issue({ 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await issue({ origin: app.api.url })).toBe(200);
  const body = { email: cal.email, password: PASSWORD };
  expect((await app.api.post('/auth/sign-in', body, { origin: 'https://example.com' })).status).toBe(403);
  expect((await app.api.get('/api/audit?actor=Cal&action=token', OWNER)).body.entries).toMatchObject([
    { subject: 'asked' },
  ]);
});

it("ends a disabled user's sessions and tokens at once on another replica, and for good", async () => {
  const dee = await invite('Dee');
  const session = cookieOf(await accept(dee));
  const made = await tokenMadeBy(session, 'made by Dee');
  const callers = [
    session,
    made,
    await tokenMadeBy(made, 'made by that'),
    await tokenMadeBy(OWNER, 'not hers'),
  ];
  const replica = await app.replica();
  try {
    const statuses = () => Promise.all(callers.map((headers) => statusOf(headers, replica)));
    expect(await statuses()).toEqual([200, 200, 200, 200]);
    await asOwner(`/api/users/${dee.id}`, { disabled: true });
    expect([...(await statuses()), (await signIn(dee)).status]).toEqual([401, 401, 401, 200, 401]);
    await asOwner(`/api/users/${dee.id}`, { disabled: false });
    expect([...(await statuses()), (await signIn(dee)).status]).toEqual([401, 401, 401, 200, 200]);
  } finally {
    await replica.close();
  }
});

it('revokes the tokens of a user who is no longer an admin', async () => {
  const eve = await invite('Eve');
  const token = await tokenMadeBy(cookieOf(await accept(eve)), 'made by Eve');
  await asOwner(`/api/users/${eve.id}`, { role: 'triage' });
  expect(await statusOf(token)).toBe(401);
});

it('gives a name to one user or token only, and limits no admin to teams', async () => {
  const fay = await invite('Fay', { role: 'read', teams: ['Web'] });
  const other = { name: 'Other', email: 'other@example.com', role: 'read' };
  const sso = { issuer: 'http://localhost:1', clientId: 'id' };
  for (const [path, body, field] of [
    ['/api/tokens', { name: 'FAY', role: 'read' }, 'name'],
    ['/api/users', { ...other, name: 'System' }, 'name'],
    ['/api/users', { ...other, email: 'FAY@example.com' }, 'email'],
    ['/api/tokens', { name: 'Other', role: 'admin', teams: ['Web'] }, 'teams'],
    ['/api/tokens', { name: 'Other', role: 'read', teams: [] }, 'teams'],
    ['/api/users', { ...other, role: 'admin', teams: ['Web'] }, 'teams'],
    [`/api/users/${fay.id}`, { role: 'admin' }, 'teams'],
    ['/api/config/sso', { ...sso, mappings: [{ group: 'a', role: 'admin', teams: ['Web'] }] }, 'mappings'],
    ['/api/config/sso', { ...sso, mappings: [{ group: 'a', role: 'read', team: ['Web'] }] }, 'mappings'],
  ])
    expect([body, await app.api.post(path, body, OWNER)]).toMatchObject([
      body,
      { status: 400, body: { field } },
    ]);
});

describe('single sign-on', () => {
  const mappings = [
    { group: 'web', role: 'triage', teams: ['Web'] },
    { group: 'security', role: 'admin' },
  ];
  let provider;
  beforeAll(async () => {
    provider = await TestProvider.start(`${app.api.url}/auth/sso/callback`);
    await asOwner('/api/config/sso', { ...provider.client, mappings });
  });
  afterAll(() => provider.stop());

  /** Follows the redirects as a browser would, until one leads to a page of the console. */
  async function signOn(login, claims) {
    provider.people[login] = claims;
    const jar = new Map();
    const cookie = () => [...jar].map((pair) => pair.join('=')).join('; ');
    let url = new URL('/auth/sso/start?next=/fixes', app.api.url);
    while (/^\/(auth|interaction)/.test(url.pathname)) {
      if (url.pathname.startsWith('/interaction')) url.search = `login=${login}`;
      const answer = await fetch(url, { redirect: 'manual', headers: { cookie: cookie() } });
      for (const line of answer.headers.getSetCookie()) jar.set(...line.split(';')[0].split('='));
      if (!answer.headers.has('location')) throw new Error(await answer.text());
      url = new URL(answer.headers.get('location'), url);
    }
    return { page: url.pathname + url.search, session: { cookie: cookie() } };
  }
  const me = async ({ session }) => (await app.api.get('/api/me', session)).body;

  it('follows the groups at each sign-in, and takes all away once none is mapped', async () => {
    const first = await signOn('gus', { name: 'Gus', groups: ['web'] });
    expect([first.page, await me(first)]).toMatchObject([
      '/fixes',
      { name: 'Gus', role: 'triage', teams: ['Web'] },
    ]);
    await signOn('gus', { name: 'Gus', groups: ['web', 'security'] });
    expect(await me(first)).toMatchObject({ name: 'Gus', role: 'admin', teams: null });
    const token = await tokenMadeBy(first.session, 'made by Gus');
    expect((await signOn('gus', { name: 'Gus', groups: [] })).page).toBe('/?refused=unmapped');
    expect([await statusOf(first.session), await statusOf(token)]).toEqual([401, 401]);
  });

  it("never takes someone for the password's user of the same name and address, and refuses the disabled", async () => {
    const { email } = await invite('Hal');
    const claims = { name: 'Hal', email, groups: ['web'] };
    const name = 'Hal (hal@example.com)';
    expect(await me(await signOn('hal', claims))).toMatchObject({ name, role: 'triage' });
    const { id } = (await app.api.get('/api/users', OWNER)).body.users.find((user) => user.name === name);
    await asOwner(`/api/users/${id}`, { disabled: true });
    expect((await signOn('hal', claims)).page).toBe('/?refused=disabled');
  });

  it.each([
    [{ replaced: { state: 'another' } }, /"state/],
    [{ replaced: { nonce: 'another' } }, /"nonce/],
    [{ isAnotherIssuer: true }, /"iss/],
  ])('refuses %j, and logs why', async (fault, reason) => {
    Object.assign(provider, fault);
    const { page, session } = await signOn('ida', { groups: ['web'] }).finally(() =>
      Object.assign(provider, { replaced: {}, isAnotherIssuer: false }),
    );
    expect([page, await statusOf(session)]).toEqual(['/?refused=invalid', 401]);
    const line = app.log.split('\n').findLast((one) => one.includes('"failure"'));
    expect(JSON.parse(line).detail).toMatch(reason);
  });

  it('refuses an answer that this browser did not ask for, and a next page on another site', async () => {
    const get = (path) => fetch(app.api.url + path, { redirect: 'manual' });
    expect((await get('/auth/sso/callback?code=a&state=b')).headers.get('location')).toBe(
      '/?refused=expired',
    );
    expect((await get('/auth/sso/start?next=//example.com')).status).toBe(400);
  });

  it('keeps the secret unseen, refuses a wrong issuer, and signs people out when a mapping goes', async () => {
    const { clientSecret, ...client } = provider.client;
    const { session } = await signOn('jo', { groups: ['web'] });
    const wrong = { ...client, issuer: client.issuer.replace('localhost', '127.0.0.1'), mappings };
    expect(await asOwner('/api/config/sso', wrong)).toMatchObject({ field: 'issuer' });
    const saved = await asOwner('/api/config/sso', { ...client, mappings: mappings.slice(1) });
    expect([saved.provider.clientSecretSet, await statusOf(session)]).toEqual([true, 401]);
    await asOwner('/api/config/sso', { ...client, mappings });
    expect(JSON.stringify([saved, (await app.api.get('/api/audit', OWNER)).body])).not.toContain(
      clientSecret,
    );
  });
});
