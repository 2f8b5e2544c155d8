import {
  type BrowserSession,
  eventually,
  examplePath,
  hasChromium,
  openBrowser,
  Receiver,
  runTrisage,
  type Servers,
  serveTrisage,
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
    servers = await serveTrisage({ ...database.env, ...settings }, ['serve', 'intel-api']);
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
    await openMailedLink('/verify');
    await button('Confirm').click();
    await submit('Sign in', 'the first password');

    await page.getByLabel('I accept these terms').check();
    await button('Create key').click();
    const key = await secret();
    await browser.check();
    expect([await statusWith(key), await statusWith(key)]).toEqual([200, 200]);

    await link('Usage').click();
    await shown('2 of 1,000');
    await page.getByRole('row', { name: '/v1/cve/{id} 2' }).waitFor();
    await browser.check();

    await link('Keys').click();
    await button('Rotate').click();
    expect(await page.content()).not.toContain(key);
    await page.getByRole('dialog').getByRole('button', { name: 'Rotate' }).click();
    const rotated = await secret();
    expect([await statusWith(key), await statusWith(rotated)]).toEqual([401, 200]);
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
  });

  step('offers webhooks to the tiers that have them', async () => {
    await link('Webhooks').click();
    await shown('Webhooks start at the Scale tier');
    await runTrisage(['accounts', 'set-tier', '--email', EMAIL, '--tier', 'scale'], database.env);
    await browser.page.reload();
    await browser.page.getByLabel('URL').fill(receiver.url('/act'));
    await button('Add webhook').click();
    await button('Send a test').click();
    await shown('Delivered');
    expect(receiver.at('/act')).toMatchObject([{ json: { test: true } }]);
    await browser.check();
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
