import { ApiKeys } from '@trisage/intel/access';
import { sendRequest } from '@trisage/http-client';
import { AccountsModule } from '@trisage/intel/accounts';
import { intelServer } from '@trisage/intel/server';
import { eventually, LICENCE_SETTING, privateCa, signedLicence, TlsFront } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { TLSSocket } from 'node:tls';

const PASSWORD = 'correct horse battery';
const OTHER_PASSWORD = 'another long password';
const inbox = [];
const secrets = [PASSWORD, OTHER_PASSWORD];
const settings = { ...LICENCE_SETTING, TRISAGE_LOG_LEVEL: 'debug' };
const [licence, expiredLicence] = ['2999-01-01', '2020-01-01'].map((day) =>
  signedLicence('pro', day, 'Bob@example.com'),
);
let admin, ann;

const smtp = createServer((socket) => {
  socket.write('220 ready\r\n');
  speakSmtp(socket);
});
let offersTls = false;

function speakSmtp(socket) {
  let to, text, login;
  const lines = createInterface({ input: socket, crlfDelay: Infinity });
  for (const source of [socket, lines]) source.on('error', () => socket.destroy());
  lines.on('line', (line) => {
    if (text !== undefined && line !== '.') return void (text += `${line}\n`);
    if (text !== undefined)
      inbox.push({ to, login, text: text.replaceAll('=\n', '').replaceAll('=3D', '=') });
    to = /^RCPT TO:<(.*)>/.exec(line)?.[1] ?? to;
    text = line === 'DATA' ? '' : undefined;
    if (offersTls && line.startsWith('EHLO'))
      return void socket.write(`250-hello\r\n250 ${socket.encrypted ? 'AUTH PLAIN' : 'STARTTLS'}\r\n`);
    if (line === 'STARTTLS') {
      if (!offersTls) return void socket.write('502 not here\r\n');
      lines.close();
      socket.write('220 go on\r\n');
      return speakSmtp(new TLSSocket(socket, { isServer: true, ...privateCa().server }));
    }
    if (line.startsWith('AUTH PLAIN')) {
      login = { encrypted: socket.encrypted, as: atob(line.split(' ')[2]).split('\0').slice(1) };
      return void socket.write('235 welcome\r\n');
    }
    socket.write(line === 'DATA' ? '354 go on\r\n' : '250 ok\r\n');
  });
}

beforeAll(async () => {
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  settings.TRISAGE_SMTP_URL = `smtp://127.0.0.1:${smtp.address().port}`;
});
afterAll(() => smtp.close());

const app = TestServer.use(intelServer([AccountsModule]), { settings });

const post = (path, json, headers) => app.api.post(path, json, headers);
const get = (path, headers) => app.api.get(path, headers);
const remove = (path, headers) => app.api.send(path, { method: 'DELETE', headers });
const statusOf = async (answer) => (await answer).status;
const usageOf = (key) => get('/v1/usage', { authorization: `Bearer ${key}` });
const refusal = (field) => ({ status: 400, body: { field } });

async function linkFor(email) {
  const mail = await eventually(() => inbox.find(({ to }) => to === email).valueOf());
  inbox.splice(inbox.indexOf(mail), 1);
  const [, path, token] = /(\/account\/\S+token=(\S+))/.exec(mail.text);
  secrets.push(token);
  return { path, token };
}

async function signIn(email, password = PASSWORD) {
  const { status, headers } = await post('/account/sign-in', { email, password });
  expect(status).toBe(200);
  const [cookie] = headers.get('set-cookie').split(';');
  secrets.push(cookie.split('=')[1]);
  return { cookie };
}

async function signUp(email) {
  await post('/account/sign-up', { email, password: PASSWORD });
  await get((await linkFor(email)).path);
  return signIn(email);
}

beforeAll(async () => {
  const key = await new ApiKeys(app.platform.database, app.platform.clock).issue({
    email: 'op@example.com',
    scope: 'admin',
  });
  secrets.push(key);
  admin = { authorization: `Bearer ${key}` };
  ann = await signUp('ann@example.com');
});
app.resetAfter('each');
afterEach(() => {
  inbox.length = 0;
  // No test may get a secret into the log.
  expect(app.log).toContain('/account/verify');
  expect(secrets.filter((secret) => app.log.includes(secret))).toEqual([]);
});

it('makes an account once its mailbox is proved', async () => {
  const credentials = { email: ' Cy@Example.com', password: PASSWORD };
  expect(await statusOf(post('/account/sign-up', credentials))).toBe(200);
  expect(await statusOf(post('/account/sign-in', credentials))).toBe(401);
  const { path, token } = await linkFor('cy@example.com');
  expect(await post('/account/reset-password', { token, password: PASSWORD })).toMatchObject(
    refusal('token'),
  );
  const inBrowser = await fetch(app.api.url + path, { headers: { accept: 'text/html' }, redirect: 'manual' });
  expect(inBrowser.headers.get('location')).toBe(`/verify?token=${token}`);
  expect(await statusOf(post('/account/sign-in', credentials))).toBe(401);
  expect(await statusOf(get(path))).toBe(200);
  expect(await get(path)).toMatchObject(refusal('token'));
  expect(await post('/account/verify', { token })).toMatchObject(refusal('token'));
  expect((await post('/account/sign-in', credentials)).headers.get('set-cookie')).toMatch(
    /HttpOnly; SameSite=Lax$/,
  );
  const cy = await signIn('cy@example.com');
  expect((await get('/account', cy)).body).toMatchObject({
    email: 'cy@example.com',
    verified: true,
    tier: 'community',
  });
  expect([await statusOf(get('/account')), await statusOf(get('/account', admin))]).toEqual([401, 403]);
  expect((await get('/account/session')).body).toEqual({
    account: null,
    sends_mail: true,
    takes_licences: true,
  });
  expect((await get('/account/session', cy)).body.account.email).toBe('cy@example.com');
});

it.each([
  ['sign-up', { email: 'nobody', password: PASSWORD }, 'email'],
  ['sign-up', { email: '\ud800@example.com', password: PASSWORD }, 'email'],
  ['sign-up', { email: 'x@example.com', password: 'short' }, 'password'],
  ['sign-in', { email: ['x@example.com'], password: PASSWORD }, 'email'],
  ['sign-in', { email: 'x@example.com', password: 7 }, 'password'],
  ['sign-in', undefined, 'email'],
  ['terms', { accept: false }, 'accept'],
  ['keys', { expires_at: '2020-01-01' }, 'expires_at'],
  ['keys', { scope: 'admin' }, 'scope'],
  ['keys/x/rotate', undefined, 'id'],
  ['licence', { licence: 'a.b' }, 'licence'],
])('refuses %s with %j', async (route, json, field) => {
  expect(await post(`/account/${route}`, json, ann)).toMatchObject(refusal(field));
});

it('refuses unsafe requests from other sites', async () => {
  for (const from of [
    { origin: 'https://other.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    expect(await statusOf(post('/account/terms', { accept: true }, { ...ann, ...from }))).toBe(403);
    expect(
      await statusOf(post('/account/sign-in', { email: 'ann@example.com', password: PASSWORD }, from)),
    ).toBe(403);
  }
  expect(await statusOf(post('/account/sign-out', undefined, { origin: app.api.url }))).toBe(200);
});

it('applies a licence that came before its account, and only to its address', async () => {
  expect(await post('/account/licence', { licence }, ann)).toMatchObject(refusal('licence'));
  const forged = `${Buffer.from('{"email":"bob@example.com","tier":"scale","expires":"2999-01-01"}').toString('base64url')}.${licence.split('.')[1]}`;
  for (const bad of [expiredLicence, forged]) {
    expect(await post('/v1/admin/licences', { licence: bad }, admin)).toMatchObject(refusal('licence'));
  }
  expect((await post('/v1/admin/licences', { licence }, admin)).body.in_force).toBe(false);
  const bob = await signUp('bob@example.com');
  expect((await get('/account', bob)).body).toMatchObject({
    tier: 'commercial',
    base_tier: 'community',
    licence_expires_at: '2999-01-01T23:59:59.999Z',
  });
  expect((await post('/account/licence', { licence }, bob)).body.in_force).toBe(true);
});

it('keeps a higher or longer licence when asked to', async () => {
  const apply = (tier, day, keep_higher) =>
    post('/account/licence', { licence: signedLicence(tier, day, 'ann@example.com'), keep_higher }, ann);
  await apply('scale', '2998-01-01', true);
  expect(await apply('developer', '2999-01-01', true)).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('Scale until 2998-01-01') },
  });
  expect(await statusOf(apply('scale', '2997-01-01', true))).toBe(409);
  expect((await get('/account', ann)).body.tier).toBe('scale');
  expect(await statusOf(apply('scale', '2999-01-01', true))).toBe(200);
  expect((await apply('developer', '2999-01-01')).body.tier).toBe('developer');
});

it("keeps keys within the tier's count, and to their account", async () => {
  const bob = await signUp('bob@example.com');
  await post('/account/licence', { licence }, bob);
  expect(await statusOf(post('/account/keys', undefined, bob))).toBe(403);
  for (const session of [ann, bob]) await post('/account/terms', { accept: true }, session);
  const answers = await Promise.all(
    Array.from({ length: 8 }, () => post('/account/keys', { expires_at: '2999-01-01' }, bob)),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 402, 402, 402, 402, 402]);
  expect(answers.find(({ status }) => status === 402).body.required_tier).toBe('scale');
  const { id, key, expires_at } = answers.find(({ status }) => status === 200).body;

  expect((await get('/account/keys', ann)).body.keys).toEqual([]);
  expect(await statusOf(post(`/account/keys/${id}/rotate`, undefined, ann))).toBe(404);
  expect(await statusOf(remove(`/account/keys/${id}`, ann))).toBe(404);
  expect((await usageOf(key)).body.tier).toBe('commercial');

  const rotations = await Promise.all([1, 2].map(() => post(`/account/keys/${id}/rotate`, undefined, bob)));
  expect(rotations.map(({ status }) => status).sort()).toEqual([200, 404]);
  const next = rotations.find(({ status }) => status === 200).body;
  secrets.push(key, next.key);
  expect(next.expires_at).toBe(expires_at);
  expect([await statusOf(usageOf(key)), await statusOf(usageOf(next.key))]).toEqual([401, 200]);
  expect((await remove(`/account/keys/${next.id}`, bob)).body.state).toBe('revoked');
  expect(await statusOf(usageOf(next.key))).toBe(401);
  expect(await statusOf(post('/account/keys', undefined, bob))).toBe(200);
});

it("does not give an operator's account to whoever signs up with its address", async () => {
  const credentials = { email: 'op@example.com', password: PASSWORD };
  const fresh = await post('/account/sign-up', { ...credentials, email: 'new@example.com' });
  expect((await post('/account/sign-up', credentials)).body).toEqual(fresh.body);
  const { path, token } = await linkFor('op@example.com');
  expect(await statusOf(get(path))).toBe(200);
  expect(await get(`/account/verify?token=${token}`)).toMatchObject(refusal('token'));
  expect(await statusOf(post('/account/sign-in', credentials))).toBe(401);
  await post('/account/reset-password', { token, password: OTHER_PASSWORD });
  const session = await signIn('op@example.com', OTHER_PASSWORD);
  expect((await get('/account/keys', session)).body.keys).toEqual([]);
});

it('ends every session at a reset, and one at sign-out', async () => {
  const unknown = await post('/account/forgot-password', { email: 'nobody@example.com' });
  expect((await post('/account/forgot-password', { email: 'ann@example.com' })).body).toEqual(unknown.body);
  const reset = { token: (await linkFor('ann@example.com')).token, password: OTHER_PASSWORD };
  const twice = await Promise.all([1, 2].map(() => statusOf(post('/account/reset-password', reset))));
  expect(twice.sort()).toEqual([200, 400]);
  expect(await statusOf(get('/account', ann))).toBe(401);
  expect(await statusOf(post('/account/sign-in', { email: 'ann@example.com', password: PASSWORD }))).toBe(
    401,
  );
  const again = await signIn('ann@example.com', OTHER_PASSWORD);
  await post('/account/sign-out', undefined, again);
  expect(await statusOf(get('/account', again))).toBe(401);
  expect(inbox.map(({ to }) => to)).not.toContain('nobody@example.com');
});

it('lets an admin key alone set tiers, limits and entitlements', async () => {
  const email = 'bob@example.com';
  const bob = await signUp(email);
  const set = (what, json, as = admin) => post(`/v1/admin/accounts/${what}`, { email, ...json }, as);
  expect(await statusOf(set('tier', { tier: 'enterprise' }, bob))).toBe(403);
  expect(await set('tier', { tier: 'gold' })).toMatchObject(refusal('tier'));
  expect(await statusOf(set('tier', { tier: 'pro', email: 'nobody@example.com' }))).toBe(404);
  expect((await set('tier', { tier: 'enterprise' })).body.tier).toBe('enterprise');
  await set('limits', { per_minute: 7, per_day: 9 });
  expect((await set('limits', { per_minute: null })).body).toMatchObject({
    rate_per_min: 3_000,
    limit_per_day: 9,
  });
  expect((await set('entitlements', { entitlement: 'offensive' })).body.entitlements).toEqual(['offensive']);
  expect((await set('entitlements', { entitlement: 'offensive', granted: false })).body.entitlements).toEqual(
    [],
  );
  const { next_cursor } = (await get('/v1/admin/accounts?limit=2', admin)).body;
  const { body } = await get(`/v1/admin/accounts?cursor=${next_cursor}`, admin);
  expect([body.accounts.at(-1).email, body.next_cursor]).toEqual([email, null]);
});

it('stores and removes validated chains', async () => {
  const chain = { id: 'lab/1', steps: ['CVE-2026-1001', 'CVE-2026-1002'], evidence: 'Run in the lab.' };
  expect(await post('/v1/admin/chains', [{ ...chain, evidence: null }], admin)).toMatchObject(
    refusal('chains'),
  );
  expect(await statusOf(post('/v1/admin/chains', [{ ...chain, id: 'a\0\ud800' }], admin))).toBeLessThan(500);
  expect((await post('/v1/admin/chains', [chain], admin)).body.chains).toMatchObject([{ kind: 'validated' }]);
  expect(await statusOf(remove('/v1/admin/chains?id=lab/1', admin))).toBe(200);
  expect(await statusOf(remove('/v1/admin/chains?id=lab/1', admin))).toBe(404);
});

it('throttles guesses', async () => {
  // Over twice the limit, in case a minute ends in between.
  const guess = () => statusOf(post('/account/sign-in', { email: 'nobody@example.com', password: PASSWORD }));
  expect(new Set(await Promise.all(Array.from({ length: 21 }, guess)))).toEqual(new Set([401, 429]));
});

it('logs the link when there is no SMTP server, and keeps a Secure session behind an https proxy', async () => {
  const front = await TlsFront.start();
  const other = await app.replica({ TRISAGE_SMTP_URL: '', TRISAGE_PUBLIC_URL: front.url });
  front.target = other.api.url;
  const send = async (path, { json, ...headers } = {}) => {
    const response = await sendRequest(new URL(path, front.url), {
      proxies: {},
      ca: privateCa().ca,
      headers: { origin: front.url, ...headers, ...(json && { 'content-type': 'application/json' }) },
      ...(json && { method: 'POST', body: JSON.stringify(json) }),
    });
    return { ...response, body: await response.text() };
  };
  try {
    const json = { email: 'cy@example.com', password: PASSWORD };
    await send('/account/sign-up', { json });
    await send(await eventually(() => /"(https:[^"]+\/account\/verify[^"]+)"/.exec(other.log)[1]));
    const [given] = (await send('/account/sign-in', { json })).headers['set-cookie'];
    expect(given).toMatch(/^__Host-.*; Secure$/);
    const [cookie] = given.split(';');
    expect((await send('/account/session', { cookie })).body).toContain(json.email);
  } finally {
    front.close();
    await other.close();
  }
});

describe('a mail server with a password', () => {
  const MAIL_PASSWORD = 'p@ss/word';
  const signUpWith = (email, query) => {
    const address = `mailer:${encodeURIComponent(MAIL_PASSWORD)}@127.0.0.1:${smtp.address().port}`;
    app.platform.settings.smtpUrl = `smtp://${address}?${new URLSearchParams(query)}`;
    return post('/account/sign-up', { email, password: PASSWORD });
  };
  beforeAll(() => void secrets.push(MAIL_PASSWORD, encodeURIComponent(MAIL_PASSWORD)));
  beforeEach(() => void (offersTls = true));
  afterEach(() => {
    offersTls = false;
    app.platform.settings.smtpUrl = settings.TRISAGE_SMTP_URL;
  });

  it('gets the password and the mail after STARTTLS', async () => {
    await signUpWith('tls@example.com', { 'tls.ca': privateCa().ca });
    await eventually(() =>
      expect(inbox).toMatchObject([
        { to: 'tls@example.com', login: { encrypted: true, as: ['mailer', MAIL_PASSWORD] } },
      ]),
    );
  });

  it('gets nothing if its certificate is not trusted, and the log names the cure', async () => {
    await signUpWith('untrusted@example.com', {});
    await eventually(() => expect(app.log).toMatch(/untrusted@example.com.*NODE_EXTRA_CA_CERTS/));
    expect(inbox).toEqual([]);
  });

  it('gets nothing without STARTTLS, under requireTLS', async () => {
    offersTls = false;
    await signUpWith('plain@example.com', { requireTLS: true });
    await eventually(() => expect(app.log).toMatch(/STARTTLS.*plain@example.com/));
    expect(inbox).toEqual([]);
  });
});
