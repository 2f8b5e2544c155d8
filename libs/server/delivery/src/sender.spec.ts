import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressGuard } from './address-guard';
import { Sender } from './sender';

let server, port, seen, respond, resolver;

const send = ({ allowHosts = ['receiver.test'], scheme = 'http', timeoutMs = 30_000, signal } = {}) =>
  new Sender(new AddressGuard({ allowHosts }, resolver), {}, timeoutMs).send(
    { url: `${scheme}://receiver.test:${port}/in?a=1`, headers: { 'x-more': 'yes' }, body: '{"é":1}' },
    signal,
  );

beforeEach(async () => {
  seen = [];
  resolver = jest.fn(async () => ['127.0.0.1']);
  server = createServer(async (request, response) => {
    seen.push({
      url: request.url,
      ...request.headers,
      body: Buffer.concat(await request.toArray()).toString(),
    });
    respond(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  ({ port } = server.address());
});
afterEach(() => server.close().closeAllConnections());

it('posts to the address that it checked, under the host name, and resolves anew each time', async () => {
  respond = (response) => response.writeHead(202).end('thanks');
  expect(await send()).toEqual({ error: null, status: 202, answer: 'thanks' });
  expect(seen).toMatchObject([
    {
      url: '/in?a=1',
      host: `receiver.test:${port}`,
      'x-more': 'yes',
      'content-length': '8',
      body: '{"é":1}',
    },
  ]);
  expect(resolver).toHaveBeenCalledTimes(1);
  resolver.mockResolvedValue([]);
  expect((await send()).error).toBe('unresolved');
});

it('does not connect when a name has come to lead inward', async () => {
  const connected = jest.fn();
  server.on('connection', connected);
  expect((await send({ allowHosts: [], scheme: 'https' })).error).toBe('address_refused');
  expect(connected).not.toHaveBeenCalled();
});

it.each([302, 307, 404, 500])('fails on %i and goes no further', async (status) => {
  respond = (response) => response.writeHead(status, { location: '/elsewhere' }).end();
  expect(await send()).toMatchObject({ error: 'bad_status', status });
  expect(seen).toHaveLength(1);
});

it('gives up on a silent receiver', async () => {
  respond = () => undefined;
  expect((await send({ timeoutMs: 100 })).error).toBe('timeout');
});

it('goes by the status when the body never ends, and reads only its start', async () => {
  respond = (response) => response.write('x'.repeat(100_000));
  expect(await send()).toEqual({ error: null, status: 200, answer: 'x'.repeat(4096) });
  respond = (response) => response.write('x');
  expect(await send({ timeoutMs: 1000 })).toEqual({ error: null, status: 200, answer: 'x' });
});

it.each([
  ['hangs up', (response) => response.destroy()],
  ['does not speak HTTP', (response) => response.socket.end('hello')],
  [
    'switches protocols',
    (response) => response.writeHead(101, { connection: 'upgrade', upgrade: 'x' }).end(),
  ],
])('fails when the receiver %s', async (_name, behaviour) => {
  respond = behaviour;
  expect((await send()).error).toBe('connection_failed');
});

it('ends early when told to stop', async () => {
  const stop = new AbortController();
  respond = () => stop.abort();
  expect((await send({ signal: stop.signal })).error).toBe('connection_failed');
});
