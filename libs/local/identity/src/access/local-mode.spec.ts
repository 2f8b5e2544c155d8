import { requireLoopbackPeer, requireLocalOrigin } from './local-mode';

it.each([
  { host: 'localhost:3001' },
  { host: '[::1]:3001', origin: 'http://[::1]:3001' },
  { host: '127.0.0.1:3001', origin: 'http://localhost:3001' },
])('lets %j in', (headers) => {
  expect(() => requireLocalOrigin({ headers })).not.toThrow();
});

it.each([
  { host: 'example.com:3001' },
  { host: '127.0.0.1.example.com' },
  { host: 'localhost.example.com' },
  { host: '' },
  { host: 'localhost:3001', origin: 'https://example.com:3001' },
  { host: 'localhost:3001', origin: 'http://localhost:8080' },
  { host: 'localhost:3001', origin: 'null' },
])('refuses %j', (headers) => {
  expect(() => requireLocalOrigin({ headers })).toThrow(/local mode/);
});

it('tells peers on this machine from others', () => {
  for (const address of ['127.0.0.1', '::1', '::ffff:127.0.0.1'])
    expect(() => requireLoopbackPeer(address)).not.toThrow();
  for (const address of ['192.0.2.1', '::ffff:192.0.2.1', undefined])
    expect(() => requireLoopbackPeer(address)).toThrow(/local mode/);
});
