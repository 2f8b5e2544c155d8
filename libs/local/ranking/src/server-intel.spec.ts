import { Receiver } from '@trisage/testing';
import { serverIntel } from './server-intel';

const ROUTE = '/api/rank/cves';
let server: Receiver;
let other: Receiver;

beforeAll(async () => {
  [server, other] = await Promise.all([Receiver.start(), Receiver.start()]);
});
afterAll(() => Promise.all([server.stop(), other.stop()]));

const ask = () => serverIntel(server.url('/'), 'secret').freshness();
const redirect = (location, status = 307) => ({ status, headers: { location } });

it.each([301, 308])('follows a %i within the server, with its body and its token', async (status) => {
  server.replies[ROUTE] = [redirect(`/${status}`, status)];
  server.replies[`/${status}`] = [{ status: 200, body: '{"signals":[],"intel":{"stale":false}}' }];
  expect(await ask()).toEqual({ stale: false });
  expect(server.at(`/${status}`)).toMatchObject([
    { json: { cveIds: [] }, headers: { authorization: 'Bearer secret' } },
  ]);
});

it('names another server that it is sent to, and sends it nothing', async () => {
  server.replies[ROUTE] = [redirect(other.url('/moved'))];
  await expect(ask()).rejects.toThrow(`redirects to ${other.url('/moved')}`);
  expect(other.received).toEqual([]);
});

it('gives up on a loop', async () => {
  server.replies[ROUTE] = Array(11).fill(redirect(ROUTE));
  await expect(ask()).rejects.toThrow('redirects to');
});
