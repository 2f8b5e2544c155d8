import { hasTinyproxy, privateCa, TestProxy, TlsFront } from '@trisage/testing';
import { once } from 'node:events';
import { createServer } from 'node:http';
import net from 'node:net';
import { rootCertificates } from 'node:tls';
import { sendRequest } from './request';

const { ca, server: own } = privateCa();
const leadingTo = (addresses) => ({ addressesOf: async () => addresses });
const send = (url, options = {}) => sendRequest(new URL(url), { proxies: {}, ...options });
const textOf = async (url, options = {}) => (await send(url, options)).text();
const failure = (kind, words) => ({ kind, message: expect.stringContaining(words) });
const named = (url, name = 'api.example.test') => url.replace('127.0.0.1', name);
let plain, front, seen, respond;

const server = createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  seen.push({ url: request.url, ...request.headers, body });
  respond(response);
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  plain = `http://127.0.0.1:${server.address().port}`;
  front = await TlsFront.start(plain);
});
beforeEach(() => {
  [seen, respond] = [[], (response) => response.end('hello')];
});
afterAll(() => {
  front.close();
  server.close().closeAllConnections();
});

it('trusts a private CA only when it is given, and otherwise names the cure', async () => {
  expect(await textOf(front.url, { ca })).toBe('hello');
  await expect(send(front.url)).rejects.toMatchObject(failure('certificate', 'NODE_EXTRA_CA_CERTS'));
  expect(seen).toHaveLength(1);
});

it('checks the certificate against the name, not against the address that the rule gave', async () => {
  const options = { ca, addressRule: leadingTo(['127.0.0.1']) };
  expect(await textOf(named(front.url), options)).toBe('hello');
  await expect(send(named(front.url, 'other.test'), options)).rejects.toMatchObject(
    failure('certificate', 'for another host name'),
  );
});

it('takes a pinned certificate under any name', async () => {
  const options = { pinnedCertificate: own.cert, addressRule: leadingTo(['127.0.0.1']) };
  expect(await textOf(named(front.url, 'other.test'), options)).toBe('hello');
});

it.each([
  ['a certificate that the pinned one signed', { pinnedCertificate: ca }, 'not the pinned one'],
  ['any other than the pinned one', { pinnedCertificate: rootCertificates[0] }, 'not the pinned one'],
  ['a pin that is no certificate', { pinnedCertificate: '' }, 'not in PEM form'],
  ['a certificate from another CA', { ca: rootCertificates[0] }, 'not from the given CA'],
])('sends nothing, given %s', async (_name, trust, words) => {
  await expect(send(front.url, trust)).rejects.toMatchObject(failure('certificate', words));
  expect(seen).toEqual([]);
});

it("gives each of a host's addresses seconds to connect", async () => {
  const connect = jest.spyOn(net, 'connect');
  try {
    await textOf(named(plain), { addressRule: leadingTo(['127.0.0.1']) });
    expect(connect.mock.calls[0][0].autoSelectFamilyAttemptTimeout).toBe(2_500);
  } finally {
    connect.mockRestore();
  }
});

it.each([
  ['of a stated length', { 'content-length': 2 ** 22, connection: 'close' }],
  ['in chunks', { connection: 'close' }],
  ['that ends with its connection', { 'transfer-encoding': 'identity', connection: 'close' }],
])('gives a slow reader the whole of a body %s', async (_name, headers) => {
  respond = (response) => response.writeHead(200, headers).end(Buffer.alloc(2 ** 22));
  let size = 0;
  for await (const chunk of (await send(plain)).body()) {
    size += chunk.length;
    await new Promise(setImmediate);
  }
  expect(size).toBe(2 ** 22);
});

it.each([
  ['of a stated length', { 'content-length': 2 ** 22 }],
  ['of a stated length, on its last request', { 'content-length': 2 ** 22, connection: 'close' }],
  ['in chunks', {}],
  ['in chunks, on its last request', { connection: 'close' }],
])('fails when a server cuts off a body %s', async (_name, headers) => {
  respond = (response) =>
    response.writeHead(200, headers).write(Buffer.alloc(2 ** 20), () => response.socket.end());
  await expect(textOf(plain)).rejects.toMatchObject({
    ...failure('connection', 'was cut'),
    isTransient: true,
  });
});

it('stops in the middle of a handshake, and closes the socket', async () => {
  const [stop, reason] = [new AbortController(), new Error('Stopped')];
  const silent = net.createServer();
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  const sent = send(`https://127.0.0.1:${silent.address().port}`, { signal: stop.signal });
  const [socket] = await once(silent, 'connection');
  const closed = new Promise((resolve) => socket.on('error', resolve).on('close', resolve).resume());
  stop.abort(reason);
  await expect(sent).rejects.toBe(reason);
  await closed;
  silent.close();
});

(hasTinyproxy() ? describe : describe.skip)('behind tinyproxy', () => {
  let proxy, proxies, secure;
  beforeAll(async () => {
    proxy = await TestProxy.start();
    proxies = { http: proxy.url, https: proxy.url };
    secure = proxy.expose('api.example.test', front.url);
  });
  beforeEach(() => void proxy.requests.splice(0));
  afterAll(() => proxy.stop());

  it("tunnels https, and keeps the proxy's password from the server", async () => {
    expect(await textOf(`${secure}in?a=1`, { proxies, ca, method: 'POST', body: 'é' })).toBe('hello');
    expect(proxy.requests).toEqual(['CONNECT api.example.test:443']);
    expect(seen).toMatchObject([{ url: '/in?a=1', host: 'api.example.test', body: 'é' }]);
    expect(seen[0]).not.toHaveProperty('proxy-authorization');
    await expect(send(secure, { proxies })).rejects.toMatchObject(
      failure('certificate', 'NODE_EXTRA_CA_CERTS'),
    );
  });

  it('keeps to a pinned certificate in the tunnel', async () => {
    expect(await textOf(secure, { proxies, pinnedCertificate: own.cert })).toBe('hello');
    await expect(send(secure, { proxies, pinnedCertificate: ca })).rejects.toThrow('not the pinned one');
  });

  it('sends http without a tunnel, which the proxy would refuse', async () => {
    expect(await textOf(`${proxy.expose('mirror.example.test', plain)}kev`, { proxies })).toBe('hello');
    expect(proxy.requests).toEqual(['GET mirror.example.test/kev']);
  });

  it('goes directly to loopback, and to what NO_PROXY lists', async () => {
    await textOf(front.url, { proxies, ca });
    const addressRule = leadingTo(['127.0.0.1']);
    await textOf(named(front.url), { proxies: { ...proxies, noProxy: '.example.test' }, ca, addressRule });
    expect([seen.length, proxy.requests]).toEqual([2, []]);
  });

  it('keeps to the address rule, but leaves to the proxy a name that does not resolve here', async () => {
    await expect(send(secure, { proxies, ca, addressRule: leadingTo(null) })).rejects.toMatchObject({
      kind: 'address_refused',
    });
    expect(proxy.requests).toEqual([]);
    expect(await textOf(secure, { proxies, ca, addressRule: leadingTo([]) })).toBe('hello');
  });

  it.each([
    ['https', 'https://api.example.test', '', 'answered 407. Put its user name and password', false],
    ['http', 'http://api.example.test', '', 'answered 407. Put its user name and password', false],
    ['another port', 'https://api.example.test:8443', 'ann:sesame@', 'answered 403', false],
    ['an unknown host', 'https://absent.example.test', 'ann:sesame@', 'answered 502', true],
  ])('says that it is the proxy that refuses %s', async (_name, url, credentials, words, isTransient) => {
    const { host } = new URL(proxy.url);
    const address = `http://${credentials}${host}`;
    await expect(send(url, { proxies: { http: address, https: address } })).rejects.toMatchObject({
      ...failure('proxy', `the proxy at ${host} ${words}`),
      isTransient,
    });
  });
});
