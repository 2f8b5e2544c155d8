import { proxyFor, readProxySettings } from './proxies';

const PROXIES = { http: 'http://plain.example.test:1', https: 'secure.example.test:2' };

it.each([
  ['http://a.example.com', '', 'http://plain.example.test:1'],
  ['https://a.example.com', '', 'http://secure.example.test:2'],
  ['https://badexample.com', 'example.com', 'http://secure.example.test:2'],
  ['https://a.example.com', 'example.com:8443', 'http://secure.example.test:2'],
  ['https://11.0.0.1', '10.0.0.0/8,0.0.1,10.0.0.0/99,/', 'http://secure.example.test:2'],
  ['https://localhost.example.com', '', 'http://secure.example.test:2'],
])('sends %s, with NO_PROXY=%s, through %s', (url, noProxy, proxy) => {
  expect(proxyFor(new URL(url), { ...PROXIES, noProxy }).origin).toBe(proxy);
});

it.each([
  ['http://localhost:11434', ''],
  ['http://app.localhost', ''],
  ['https://127.8.9.1', ''],
  ['https://[::1]:3000', ''],
  ['https://a.example.com', '*'],
  ['https://example.com', 'other.org, Example.com'],
  ['https://a.example.com.', '.example.com'],
  ['https://a.example.com', '*.example.com'],
  ['https://a.example.com', 'example.com:443'],
  ['http://10.1.2.3:8080', '10.0.0.0/8'],
  ['http://10.1.2.3:8080', '10.1.2.3:8080'],
  ['http://[fd00::5]', 'fd00::/8'],
  ['http://[fd00::5]', 'fd00::5'],
  ['http://[fd00::5]', '[fd00::5]:80'],
])('reaches %s directly with NO_PROXY=%s', (url, noProxy) => {
  expect(proxyFor(new URL(url), { ...PROXIES, noProxy })).toBeNull();
});

it('reads either spelling, and takes a blank value as unset', () => {
  const env = {
    HTTPS_PROXY: 'upper',
    https_proxy: 'lower',
    HTTP_PROXY: 'upper',
    http_proxy: ' ',
    NO_PROXY: 'x',
  };
  expect(readProxySettings(env)).toEqual({ https: 'lower', http: 'upper', noProxy: 'x' });
});

it('names the setting that it cannot use, but not its value', () => {
  expect(() => proxyFor(new URL('https://example.com'), { https: 'socks5://me:secret@proxy' })).toThrow(
    /^HTTPS_PROXY must be a URL that starts with http:\/\/ or https:\/\/$/,
  );
});
