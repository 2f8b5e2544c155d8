import {
  type BrowserSession,
  eventually,
  examplePath,
  hasChromium,
  LICENCE_SETTING,
  openBrowser,
  Receiver,
  runTrisage,
  type Servers,
  serveTrisage,
  signedLicence,
  type TestDatabase,
  testDatabase,
  scenario,
} from '@trisage/testing';

const EMAIL = 'dev@example.com';
const CVE = 'CVE-2021-44228';

(hasChromium() ? describe : describe.skip)('the portal', () => {
  const step = scenario();
  let database: TestDatabase;
  let servers: Servers;
  let browser: BrowserSession;
  let receiver: Receiver;
  let rotated: string;

  const button = (name) => browser.page.getByRole('button', { name, exact: true });
  const link = (name) => browser.page.getByRole('link', { name, exact: true });
  const shown = (text) => browser.page.getByText(text).first().waitFor();
  const secret = () => browser.page.getByRole('group', { name: 'Secret' }).innerText();
  const statusWith = async (key) =>
    (await servers.intel.get(`/v1/cve/${CVE}`, { authorization: `Bearer ${key}` })).status;

  async function openMailedLink(path) {
    const pattern = new RegExp(`"link":"([^"]+${path}\\?[^"]+)"`);
    await eventually(() => expect(servers.output.stderr).toMatch(pattern));
    await browser.page.goto(pattern.exec(servers.output.stderr)[1]);
  }

  async function submit(action, password) {
    await browser.page.getByLabel('E-mail address').fill(EMAIL);
    await browser.page.getByRole('textbox', { name: 'Password' }).fill(password);
    await browser.check();
    await button(action).click();
  }

  beforeAll(async () => {
    database = await testDatabase();
    await runTrisage(['sync', '--from', examplePath('feeds')], database.env);
    const settings = { TRISAGE_LOG_LEVEL: 'warn', TRISAGE_WEBHOOK_ALLOW_HOSTS: '127.0.0.1' };
    servers = await serveTrisage({ ...database.env, ...LICENCE_SETTING, ...settings }, [
      'serve',
      'intel-api',
    ]);
    [browser, receiver] = await Promise.all([openBrowser(servers.intel.url), Receiver.start()]);
  });

  afterAll(async () => {
    try {
      await browser?.close();
    } finally {
      await Promise.all([servers?.stop(), receiver?.stop()]);
      await database.drop();
    }
  });

  step('leads from the tier table through sign-up, a key, a call and its usage to rotation', async () => {
    const { page } = browser;
    await page.goto(((await servers.intel.get('/v1')).body as { upgrade_url: string }).upgrade_url);
    await shown('2,000,000');
    await browser.check();

    await link('Create an account').click();
    await submit('Create account', 'the first password');
    await shown('writes links to its log');
    await button('Send it again').click();
    await eventually(() => expect(servers.output.stderr.match(/"link":/g)).toHaveLength(2));
    await openMailedLink('/verify');
    await button('Confirm').click();
    await submit('Sign in', 'the first password');

    await page.getByLabel('I accept these terms').check();
    await button('Create key').click();
    const key = await secret();
    await browser.check();
    expect([await statusWith(key), await statusWith(key)]).toEqual([200, 200]);
    await page.keyboard.press('Escape');
    await button('I have saved it').click();

    await link('Usage').click();
    await shown('2 of 1,000');
    await page.getByRole('row', { name: '/v1/cve/{id} 2' }).waitFor();
    await browser.check();

    await link('Keys').click();
    await button('Rotate').click();
    expect(await page.content()).not.toContain(key);
    await page.getByRole('dialog').getByRole('button', { name: 'Rotate' }).click();
    rotated = await secret();
    expect([await statusWith(key), await statusWith(rotated)]).toEqual([401, 200]);
    await button('I have saved it').click();
  });

  step('answers a plain Execute in Swagger UI, on a Community key', async () => {
    const { page } = browser;
    await page.goto('/docs');
    await button('Authorize').click();
    await page.locator('#auth-bearer-value').fill(rotated);
    await page.getByRole('button', { name: 'Apply credentials' }).click();
    await button('Close').click();
    for (const path of ['/v1/board', '/v1/tris/score']) {
      const route = page.locator(`.opblock:has([data-path="${path}"])`);
      await route.locator('.opblock-summary-control').click();
      await route.getByRole('button', { name: 'Try it out' }).click();
      await route.getByRole('button', { name: 'Execute' }).click();
      const answer = route.locator('.live-responses-table tbody');
      expect(await answer.innerText()).toMatch(new RegExp(`^\\s*200[^]*${CVE}`));
      expect(await answer.locator('code span').count()).toBe(0);
    }
    await page.goto('/keys');
  });

  step('lists the old key as revoked after a rotation whose answer was lost', async () => {
    const { page } = browser;
    browser.expectRefusals(502);
    await page.route('**/rotate', (route) => route.fetch().then(() => route.fulfill({ status: 502 })));
    await button('Rotate').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Rotate' }).click();
    await shown('The answer was lost');
    await page.getByRole('row', { name: new RegExp(`${rotated.slice(0, 8)}.*Revoked`) }).waitFor();
    await page.unrouteAll();
  });

  step('asks before a lower licence replaces a higher one', async () => {
    const { page } = browser;
    browser.expectRefusals(409);
    await link('Licence').click();
    for (const tier of ['commercial', 'developer']) {
      await page.getByRole('textbox', { name: 'Licence' }).fill(signedLicence(tier, '2999-01-01', EMAIL));
      await button('Apply').click();
      await shown(`${EMAIL} · Pro`);
    }
    await shown('The licence in force is Pro until 2999-01-01');
    await button('Replace it').click();
    await shown(`${EMAIL} · Developer`);
  });

  step('explains a CVE of the board', async () => {
    await link('Board').click();
    await link(CVE).waitFor();
    await browser.check();
    await link(CVE).click();
    await shown('Listed on 2021-12-10');
    expect(await browser.page.getByRole('group', { name: 'The layers of the score' }).innerText()).toMatch(
      /Threat\s+\+\d+/,
    );
    await browser.check();
    await link('Usage').click();
    await shown(/Website lookups today\s*[1-9]\d* of/);
  });

  step('says when a limit ends, and where to get a higher one', async () => {
    browser.expectRefusals(429);
    const lookUp = () => browser.page.evaluate(async (id) => (await fetch(`/v1/cve/${id}`)).status, CVE);
    while ((await lookUp()) === 200);
    await browser.page.goto(`/lookup/${CVE}`);
    await shown(/Try again in \d+ (second|minute|hour)/);
    expect(await link('Get a higher tier').getAttribute('href')).toBe(`${servers.intel.url}/tiers`);
  });

  step('offers webhooks to the tiers that have them', async () => {
    await link('Webhooks').click();
    await shown('Webhooks start at the Scale tier');
    await runTrisage(['accounts', 'set-tier', '--email', EMAIL, '--tier', 'scale'], database.env);
    await browser.page.reload();
    await browser.page.getByLabel('URL').fill(receiver.url('/act'));
    await button('Add webhook').click();
    await button('I have saved it').click();
    await button('Send a test').click();
    await shown('Delivered');
    expect(receiver.at('/act')).toMatchObject([{ json: { test: true } }]);
    await browser.check();
  });

  step("shows the next person nothing of an ended session's webhooks", async () => {
    const { page } = browser;
    const next = { email: 'next@example.com', password: 'another long password' };
    await servers.intel.post('/account/sign-up', next);
    const links = () => servers.output.stderr.match(/(?<="link":")[^"]+/g);
    await eventually(() => expect(links()).toHaveLength(3));
    await fetch(links().at(-1));
    await runTrisage(['accounts', 'set-tier', '--email', next.email, '--tier', 'scale'], database.env);
    const cookies = await page.context().cookies();
    await page.context().clearCookies();
    browser.expectRefusals(401);
    await button('Send a test').click();
    await page.getByLabel('E-mail address').fill(next.email);
    await page.getByRole('textbox', { name: 'Password' }).fill(next.password);
    // With the list held back, anything on screen comes from the page's memory.
    await page.route('**/account/webhooks', () => undefined);
    await button('Sign in').click();
    await shown('Your webhooks');
    expect(await page.content()).not.toContain(receiver.url('/act'));
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await page.context().addCookies(cookies);
  });

  step('resets a password by its mailed link', async () => {
    await servers.intel.post('/account/forgot-password', { email: EMAIL });
    await openMailedLink('/reset-password');
    await browser.page.getByRole('textbox', { name: 'Password' }).fill('the second password');
    await button('Set password').click();
    await submit('Sign in', 'the second password');
    await link(CVE).waitFor();
    await button('Sign out').click();
    await shown('Know which CVEs to fix first');
    await browser.check();
  });
});
