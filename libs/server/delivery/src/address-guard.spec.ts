import fc from 'fast-check';
import { AddressGuard } from './address-guard';

// The guard never connects, and every resolver here is made up.
const PUBLIC = '93.184.216.34';
const NAMED = 'https://hooks.example.com/in';
const RUNS = { seed: 5, numRuns: 1000 };
const words = (text) => text.trim().split(/\s+/);
const verdictOf = async (url, addresses = [PUBLIC], policy = {}) =>
  (await new AddressGuard({ allowHosts: [], ...policy }, async () => addresses).check(url)).verdict;

const REFUSED_V4 = words(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
  192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24
  224.0.0.0/4 240.0.0.0/4`).map((cidr) => {
  const [base, bits] = cidr.split('/');
  const first = base.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
  return [first, first + 2 ** (32 - bits) - 1];
});
const octetsOf = (n) => [24, 16, 8, 0].map((shift) => (n >>> shift) & 255);
const anyV4 = fc.integer({ min: 0, max: 2 ** 32 - 1 });

it.each(
  words(`hooks.example.com /in http://hooks.example.com ftp://hooks.example.com file:///tmp/x
    https://me:pw@hooks.example.com https://me@hooks.example.com https://hooks.example.com:0
    https://${PUBLIC} https://${PUBLIC}. https://127.1 https://１２７.０.０.１ https://%31%32%37.0.0.1
    https://[::1] https://[2606:4700::1] https://[::ffff:127.0.0.1] https://localhost https://LOCALHOST.
    https://localhost.. https://app.localhost https://printer https://db.internal https://nas.local.
    https://a.home.arpa https://a..example.com`),
)('refuses %s on its form, without resolving it', async (url) => {
  const resolver = jest.fn();
  expect(await new AddressGuard({ allowHosts: [] }, resolver).check(url)).toMatchObject({
    verdict: 'refused',
  });
  expect(resolver).not.toHaveBeenCalled();
});

it.each(
  words(`${NAMED} https://Hooks.Example.com.:8443/a?b=c https://bücher.example.org https://1.example.com`),
)('allows %s', async (url) =>
  expect(await verdictOf(url, [PUBLIC, '2606:4700::1', '2001:200::1'])).toBe('allowed'),
);

it.each(
  words(`:: ::1 fc00::1 fd12::1 fe80::1 fe80::1%eth0 ff02::1 ::ffff:10.0.0.1 ::ffff:${PUBLIC} 64:ff9b::7f00:1
    64:ff9b:1::1 2001::1 2001:1ff::1 2001:db8::1 2002:7f00:1:: 3fff::1 4000::1 nonsense`),
)('refuses a name that has %s among its addresses', async (address) => {
  expect(await verdictOf(NAMED, [PUBLIC, address])).toBe('refused');
});

it('refuses exactly the listed IPv4 ranges', async () => {
  const edges = REFUSED_V4.flatMap(([first, last]) =>
    [first - 1, first, last, last + 1].map((n) => [n >>> 0]),
  );
  const listed = fc.constantFrom(...REFUSED_V4).chain(([min, max]) => fc.integer({ min, max }));
  await fc.assert(
    fc.asyncProperty(fc.oneof(anyV4, listed), async (n) => {
      const isListed = REFUSED_V4.some(([first, last]) => n >= first && n <= last);
      expect(await verdictOf(NAMED, [PUBLIC, octetsOf(n).join('.')])).toBe(isListed ? 'refused' : 'allowed');
    }),
    { ...RUNS, examples: edges },
  );
});

it('refuses an IPv4 literal in any spelling', async () => {
  const spelling = fc.constantFrom(
    String,
    (n) => `0x${n.toString(16)}`,
    (n) => `0${n.toString(8)}`,
  );
  await fc.assert(
    fc.asyncProperty(anyV4, spelling, fc.integer({ min: 0, max: 3 }), async (n, spell, dots) => {
      const host = [...octetsOf(n).slice(0, dots), n % 256 ** (4 - dots)]
        .map((part) => spell(part))
        .join('.');
      expect(await verdictOf(`https://${host}/`)).toBe('refused');
    }),
    RUNS,
  );
});

it.each([
  ['has no address', async () => []],
  ['fails', () => Promise.reject(new Error('ENOTFOUND'))],
  ['hangs', () => new Promise(() => undefined)],
])('calls a name unresolved when its look-up %s', async (_name, resolver) => {
  expect((await new AddressGuard({ allowHosts: [] }, resolver, 20).check(NAMED)).verdict).toBe('unresolved');
});

it.each([
  ['http://localhost:8080', '127.0.0.1', 'allowed'],
  ['http://[::1]:8080', '', 'allowed'],
  ['http://app.localhost', '127.0.0.1', 'refused'],
  ['ftp://localhost', '127.0.0.1', 'refused'],
  ['http://me:pw@localhost', '127.0.0.1', 'refused'],
  ['http://localhost', '169.254.1.1', 'refused'],
  ['http://localhost', '::ffff:169.254.1.1', 'refused'],
])('with listed hosts, %s at %s is %s', async (url, address, verdict) => {
  expect(await verdictOf(url, [address], { allowHosts: ['localhost', '::1'] })).toBe(verdict);
});

it.each([
  ['https://jira', '10.0.0.5', 'allowed'],
  ['https://jira.internal', 'fd12::1', 'allowed'],
  ['https://192.168.1.4', '', 'allowed'],
  ['http://jira', '10.0.0.5', 'refused'],
  ['https://jira', '127.0.0.1', 'refused'],
  ['https://jira', 'fe80::1', 'refused'],
  ['https://169.254.1.1', '', 'refused'],
])('with private hosts allowed, %s at %s is %s', async (url, address, verdict) => {
  expect(await verdictOf(url, [address], { allowPrivate: true })).toBe(verdict);
});
