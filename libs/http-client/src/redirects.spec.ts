import { isSameServer } from './redirects';

it.each([
  ['http://a.test/x', 'http://a.test/y', true],
  ['http://a.test:8080/', 'https://a.test/', true],
  ['https://a.test/', 'http://a.test/', false],
  ['http://a.test/', 'https://b.test/', false],
  ['https://a.test/', 'https://a.test:8443/', false],
])('takes %s and %s for one server: %s', (from, to, expected) => {
  expect(isSameServer(new URL(from), new URL(to))).toBe(expected);
});
