import { type BrowserSession, hasChromium, LocalAppDriver, openBrowser } from '@trisage/testing';

let app: LocalAppDriver;

beforeAll(async () => {
  app = await LocalAppDriver.start();
});
afterAll(() => app.stop());

describe('serving the pages', () => {
  const asBrowser = (path: string) => fetch(app.api.url + path, { headers: { accept: 'text/html' } });

  it('answers a deep link with the page, under a policy whose nonce is new each time', async () => {
    const [first, second] = await Promise.all([asBrowser('/'), asBrowser('/cves/CVE-2021-44228?x=1')]);
    const policy = second.headers.get('content-security-policy') ?? '';
    expect(policy).toContain("default-src 'none'; script-src 'self';");
    expect(policy).not.toContain('unsafe');
    expect(policy).not.toBe(first.headers.get('content-security-policy'));
    expect(await second.text()).toContain(`nonce="${/'nonce-(.+?)'/.exec(policy)?.[1]}"`);
  });

  it('compresses its files and lets them be cached', async () => {
    const [script = ''] = /\/static\/[\w-]+\.js/.exec(await (await asBrowser('/')).text()) ?? [];
    const { headers } = await fetch(app.api.url + script, {
      method: 'HEAD',
      headers: { 'accept-encoding': 'gzip' },
    });
    expect(headers.get('content-encoding')).toBe('gzip');
    expect(headers.get('cache-control')).toContain('immutable');
  });

  it.each(['/api/absent', '/v1/absent', '/account/absent', '/static/absent.js', '/static/..%2Findex.html'])(
    'keeps the JSON 404 of %s',
    async (path) => {
      const answer = await asBrowser(path);
      expect([answer.status, await answer.json()]).toMatchObject([404, { error: expect.any(String) }]);
    },
  );
});

(hasChromium() ? describe : describe.skip)('in a browser', () => {
  let browser: BrowserSession;

  beforeAll(async () => {
    browser = await openBrowser(app.api.url);
  });
  afterAll(() => browser.close());

  it('shows the first page, and the API reference', async () => {
    const { page } = browser;
    await page.goto('/');
    await page.getByText('MONITOR').waitFor();
    await browser.check();
    await page.getByRole('link', { name: 'API reference' }).click();
    await page.getByText('/api/findings/batch').waitFor();
  });
});
