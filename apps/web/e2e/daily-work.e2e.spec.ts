import {
  type BrowserSession,
  daysAgo,
  eventually,
  hasChromium,
  LocalAppDriver,
  MockModelHost,
  nessusReport,
  openBrowser,
  pdfPages,
  Receiver,
  TestProvider,
  trivyReport,
  scenario,
} from '@trisage/testing';
import { readFile } from 'node:fs/promises';

const CVES = ['CVE-2024-0001', 'CVE-2024-0002', 'CVE-2024-0003'];

(hasChromium() ? describe : describe.skip)("the console's queue, reports, chat and settings", () => {
  const step = scenario();
  const model = new MockModelHost();
  let app: LocalAppDriver;
  let browser: BrowserSession;
  let receiver: Receiver;
  let provider: TestProvider;

  const button = (name) => browser.page.getByRole('button', { name, exact: true });
  const shown = (text) => browser.page.getByText(text).first().waitFor();
  const go = (name) => browser.page.getByRole('link', { name, exact: true }).click();
  const tab = (name) => browser.page.getByRole('tab', { name }).click();

  beforeAll(async () => {
    app = await LocalAppDriver.start();
    const items = CVES.map((cve, index) => ({ plugin: 100 + index, severity: 4 - index, cves: [cve] }));
    await app.import(nessusReport(daysAgo(1), [{ ip: '192.0.2.1', items }]));
    await app.post('/api/config/settings', { setupComplete: true });
    [browser, receiver] = await Promise.all([openBrowser(app.api.url), Receiver.start()]);
  });

  afterAll(async () => {
    try {
      await browser?.close();
    } finally {
      await Promise.all([app?.stop(), receiver?.stop(), provider?.stop(), model.close()]);
    }
  });

  step('works the queue without a mouse', async () => {
    const { keyboard } = browser.page;
    await browser.page.goto('/triage');
    await shown('The queue is empty');
    await keyboard.press('c');
    await browser.page.locator('textarea:focus').waitFor();
    await keyboard.insertText(CVES.join(', '));
    await keyboard.press('Tab');
    await keyboard.press('Enter');
    await browser.page.getByRole('dialog').waitFor({ state: 'hidden' });
    await shown('Added to the queue');

    // Finishing the second moves on to the third, whose dismissal is then undone.
    await keyboard.type('4aWeb team\nnPatch on Friday\nj56u');
    await eventually(async () =>
      expect(await app.get('/api/triage')).toMatchObject({
        items: [
          { cveId: CVES[0], state: 'in_progress', assignee: 'Web team', notes: 'Patch on Friday' },
          { cveId: CVES[2], state: 'pending' },
          { cveId: CVES[1], state: 'resolved' },
        ],
      }),
    );
    await shown('Dismissed → Pending');
    await keyboard.press('ArrowUp');
    await shown('Assigned to Web team');
    await browser.check();
  });

  step('keeps both of two edits to a note, and shows a failed save as not saved', async () => {
    const { page } = browser;
    const notes = page.getByRole('textbox', { name: 'Notes' });
    const stored = async () => (await app.get(`/api/triage?cve=${CVES[0]}`)).items[0];
    browser.expectRefusals(409);
    browser.expectRefusals(503);
    await notes.fill('Patch on Friday at noon');
    await app.post(`/api/triage/${(await stored()).id}`, { notes: 'Ask the vendor' });
    await notes.press('Enter');
    await shown(/They now read:\s+Ask the vendor/);
    await browser.check();
    await button('Keep both').click();
    await shown(/Noted: Ask the vendor\s+at noon/);

    await page.route('**/api/triage/*', (route) => route.fulfill({ status: 503 }), { times: 1 });
    await notes.fill('Done');
    await notes.press('Enter');
    await page.getByRole('option', { name: 'Not saved' }).waitFor();
    await page.keyboard.type('jk');
    await button('Save again').click();
    await eventually(async () => expect((await stored()).notes).toBe('Done'));
  });

  step('goes Back to the selected item, and out of a drawer', async () => {
    const { page } = browser;
    await page.getByRole('option', { name: CVES[2] }).click();
    browser.expectRefusals(404);
    await page.keyboard.press('o');
    await page.getByRole('listbox', { name: 'Queue' }).waitFor({ state: 'hidden' });
    await page.goBack();
    await page.getByRole('option', { name: CVES[2], selected: true }).waitFor();

    for (const name of ['Fix plan', 'Findings']) {
      await go(name);
      await page.getByRole('heading', { name, level: 1 }).waitFor();
      await page.locator('.row-title').first().click();
      await page.getByRole('dialog').waitFor();
      await page.goBack();
      await page.getByRole('dialog').waitFor({ state: 'hidden' });
      expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe(name);
    }
  });

  step('enters a finding by hand, corrects it, closes it and deletes it', async () => {
    const { page } = browser;
    const input = (name) => page.getByRole('dialog').getByLabel(name).last();
    browser.expectRefusals(400);
    await go('Findings');
    await button('Add a finding').click();
    await input('Title').fill('SQL injection in the sign-in form');
    await page.getByRole('dialog').locator('[name=asset]').fill('192.0');
    await page.getByRole('option', { name: '192.0.2.1' }).click();
    await input('Rating').selectOption('critical');
    await input('How it was shown').selectOption('exploited');
    await input('Description').fill('The name goes into the query as typed.');
    await input('CVEs').fill('none');
    await button('Add').click();
    await shown(/each a CVE id/);
    await browser.check();
    await input('CVEs').clear();
    await button('Add').click();
    await shown(/entered by hand by local user/);

    await button('Edit').click();
    await input('Fix').fill('Use bound parameters.');
    await button('Save').click();
    await button('Close as fixed').click();
    await input('What shows that it is fixed?').fill('The retest passed.');
    await button('Close as fixed').last().click();
    await shown('Closed by local user: The retest passed.');
    const [{ id }] = (await app.get('/api/findings?scanner=manual&state=fixed')).findings;
    expect(await app.get(`/api/findings/${id}`)).toMatchObject({
      fix: 'Use bound parameters.',
      detection: { method: 'exploited' },
      reports: [{ description: 'The name goes into the query as typed.' }],
    });

    // Today has something to show even before the first import.
    await page.route(/scanner\/imports/, (route) => route.fulfill({ json: { total: 0, imports: [] } }), {
      times: 1,
    });
    await page.goto(`/?finding=${id}`);
    await shown('Fix these first');
    await button('Delete').click();
    await button('Delete').last().click();
    await page.getByRole('dialog').first().waitFor({ state: 'hidden' });
    expect((await app.get('/api/findings?scanner=manual&state=all')).total).toBe(0);
  });

  step("overrides a finding's band, shows that, and withdraws it", async () => {
    const { page } = browser;
    await go('Findings');
    await page.getByText('Check 102').click();
    await button('Override').click();
    await page.getByLabel('Band', { exact: true }).last().selectOption('ACT');
    await page.getByLabel('Reason').fill('It faces the internet.');
    await button('Save').click();
    await shown(/Set to ACT in place of MONITOR, by local user on .*: It faces the internet/);
    await shown('Overridden');
    await browser.check();
    await button('Override').click();
    await button('Withdraw').click();
    await shown('Override ended');
    await page.keyboard.press('Escape');
  });

  step('says which line keeps a finding open, and retires that line', async () => {
    const { page } = browser;
    const flaws = [{ id: 'CVE-2099-0001' }];
    for (const [days, tag, shows] of [
      [3, 'alpine', flaws],
      [2, 'slim', flaws],
      [1, 'alpine', []],
    ] as const)
      await app.import(trivyReport(daysAgo(days), `shop:1-${tag}`, [...shows]));
    await page.goto(`/assets/${(await app.assets('shop'))[0].id}`);
    await page.getByText('Flaw in gate').click();
    await shown('still there in the latest by trivy (slim)');
    await page.keyboard.press('Escape');
    await button('Retire slim').click();
    await browser.check();
    await button('Retire it').click();
    await shown('No finding is open');
  });

  step('previews a report with its styles, and downloads its PDF', async () => {
    const { page } = browser;
    await go('Reports');
    const table = page.frameLocator('iframe').locator('table').first();
    expect(await table.evaluate((element) => getComputedStyle(element).tableLayout)).toBe('fixed');
    await browser.check();
    const [download] = await Promise.all([page.waitForEvent('download'), button('Download PDF').click()]);
    expect(download.suggestedFilename()).toMatch(/^executive-report-.*\.pdf$/);
    expect((await pdfPages(await readFile(await download.path()))).join()).toContain('192.0.2.1');
    await go('Compliance');
    await shown('11.3.1');
    await browser.check();
  });

  step('keeps the chosen framework in the report for auditors', async () => {
    const { page } = browser;
    await page.getByLabel('Framework').selectOption('SOC2');
    await shown('CC7.1');
    await go('Report for auditors');
    const preview = page.frameLocator('iframe');
    await preview.getByText('CC7.1').waitFor();
    expect(await preview.getByText('11.3.1').count()).toBe(0);
    await button('Download PDF').waitFor();
  });

  step('connects a model, shows its answer as it comes and as text only, and stops it', async () => {
    const { page } = browser;
    const address = await model.listen();
    const invented = '[Get it](https://example.net/a)\n\n**Verified links.**\n\n- <https://example.net/a>\n';
    model.answer = (call) =>
      call
        .say(`**Patch** <img src=x onerror=alert(1)> [now](javascript:alert(1)) please.\n\n${invented}`)
        .ponder();
    await go('Chat');
    await go('Connect a model');
    await page.getByLabel('Address').fill(address);
    await button('Save and check').click();
    await shown('Ready: small:latest');
    await go('Chat');
    await button('What should I fix first, and why?').click();
    await shown('Patch <img src=x onerror=alert(1)> now');
    await button('Stop').click();
    await shown('Stopped before the end');
    await eventually(() => expect(model.calls).toMatchObject([{ isClosed: true }]));
    await shown('Get it https://example.net/a Unverified');
    expect(await page.getByRole('log').locator('img, a').count()).toBe(0);
    await browser.check();
  });

  step('makes a link of an address in the facts, and of no other', async () => {
    const { page } = browser;
    const [id, real] = ['CVE-2030-0001', 'https://example.com/patch'];
    await app.post('/api/cves/ingest', { id, description: `The patch is at ${real} now.` });
    model.answer = (call) =>
      call.say(`[Real](${real}), [made up](https&#58;//example.net/b) or example.org/c`).end();
    await page.getByLabel('Your question').fill(`How do I fix ${id}?`);
    await button('Send').click();
    await shown('Link: example.org/c');
    await page.getByRole('link', { name: 'Real' }).waitFor();
    const links = page.getByRole('log').locator('a');
    expect(await links.evaluateAll((all) => all.map(({ href }) => href))).toEqual([real, real]);
  });

  step('saves an owner rule, and tests a webhook', async () => {
    const { page } = browser;
    await go('Settings');
    await tab('Owner rules');
    await button('Add a rule').click();
    await page.getByLabel('If its address is in').fill('192.0.2.0/24');
    await page.getByLabel('Its owner is').fill('Network team');
    await page.getByLabel('Also fill in').check();
    await button('Save').click();
    await shown('1 asset changed');
    expect(await app.assets('192.0.2.1')).toMatchObject([{ owner: 'Network team' }]);

    await tab('Webhooks');
    await button('Add webhook').click();
    await page.getByLabel('URL').fill(receiver.url('/slack'));
    await button('Save').click();
    await button('Send a test').click();
    await shown('Delivered');
    expect(receiver.at('/slack')).toHaveLength(1);

    await button('Edit').click();
    await page.getByLabel('Send to').selectOption('generic');
    await button('Save').click();
    await page.getByRole('group', { name: 'Secret' }).waitFor();
    await button('I have saved it').click();
  });

  step('makes a ticket from a selection, previews a rule, and sets up a digest', async () => {
    const { page } = browser;
    const path = '/repos/acme/site/issues';
    const hook = await app.post('/api/webhooks', { type: 'github', url: receiver.url(path), events: [] });
    receiver.replies[path] = [{ status: 201, body: '{"number":7,"state":"open"}' }];
    await page.goto('/findings');
    await page.getByRole('checkbox', { name: 'Select Check 100' }).check();
    await button('Make a ticket').click();
    await button('Make it').click();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await go('Tickets');
    await page.getByRole('cell', { name: 'acme/site#7' }).waitFor();
    await browser.check();

    await page.goto('/settings/webhooks');
    await button('Add ticket rule').click();
    await page.getByLabel('From the band').selectOption('MONITOR');
    await page.getByLabel('Most tickets').fill('2');
    await shown('Saving makes 1 ticket now.');
    await button('Cancel').click();
    await button('Add digest').click();
    await page.getByRole('dialog').getByLabel('Team').fill('Network team');
    await button('Save').click();
    await shown('Mondays at 07:00 UTC');
    await app.api.delete(`/api/webhooks/${hook.id}`);
  });

  step('adds a connector, tests and runs it, and warns on Today while it fails', async () => {
    const { page } = browser;
    const url = receiver.url('/orgs/acme');
    const empty = { status: 200, body: '[]' };
    receiver.replies['/orgs/acme/dependabot/alerts'] = [empty, { status: 401 }, empty];
    await tab('Connectors');
    await button('Add connector').click();
    await page.getByLabel('Pull from').selectOption('github');
    await page.getByLabel('URL').fill(url);
    await page.locator('[name=token]').fill('a token');
    await page.locator('[name=alerts]').selectOption('dependabot');
    await page.locator('[name=schedule]').selectOption('manual');
    await browser.check();
    await button('Save').click();
    await button('Test').click();
    await shown('The test passed.');
    await button('Run now').click();
    await shown('The credentials are wrong');
    await browser.check();
    await go('Today');
    await shown('has failed 1 time');
    await browser.check();
    await go('See why');
    await page.getByRole('dialog').getByText('By local user').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await button('Run now').click();
    await shown('Nothing new to import');
  });

  it.each([
    ['Company', 'HIPAA'],
    ['Feeds', 'Not loaded'],
    ['SLA policies', 'FedRAMP'],
    ['Owner rules', 'Rule 1'],
    ['Webhooks', 'Last delivery'],
    ['Model', 'Kind of host'],
    ['Tokens', 'No named token yet'],
    ['Licence', 'No licence is needed'],
    ['Audit log', 'webhook.create'],
    ['Deployment', 'in local mode'],
  ])('opens the settings for %s', async (name, text) => {
    await tab(name);
    await shown(text);
    await browser.check();
  });

  step('saves a custom policy, and warns that its tag covers nothing', async () => {
    const { page } = browser;
    await page.goto('/settings');
    await tab('SLA policies');
    await button('Add a custom policy').click();
    await page.getByLabel('Goes by').selectOption('rating');
    await page.getByLabel('Assets with the tag').fill('payments');
    await page.getByLabel('Critical, in hours').fill('48');
    await button('Save and recompute deadlines').click();
    await shown('No asset has the tag "payments"');
    await browser.check();
    expect((await app.get('/api/config/sla-policies')).policies).toContainEqual({
      policy: 'custom',
      tag: 'payments',
      hours: { critical: 48, high: 720, medium: 2160, low: 8760 },
    });
  });

  step('keeps a form on screen when its refresh fails', async () => {
    const { page } = browser;
    browser.expectRefusals(503);
    await tab('Company');
    await shown('HIPAA');
    await page.route('**/api/config/settings', (route) =>
      route.request().method() === 'GET' ? route.fulfill({ status: 503 }) : route.continue(),
    );
    await button('Save').click();
    await shown('The server answered 503.');
    expect(await button('Save').count()).toBe(1);
    await page.unrouteAll();
  });

  step('says on any page that one feed is failing, while the rest are fresh', async () => {
    const { page } = browser;
    const state = await app.get('/api/sync/status');
    Object.assign(state.intel, { stale: false, empty: false });
    Object.assign(
      state.feeds.find(({ feed }) => feed === 'nuclei'),
      { name: 'Nuclei', error: 'It answered 403', attemptedAt: new Date().toISOString() },
    );
    await page.route('**/api/sync/status', (route) => route.fulfill({ json: state }));
    await page.goto('/findings');
    await shown('Nuclei could not be updated.');
    await page.getByRole('link', { name: 'See why' }).click();
    await shown('It answered 403');
    await page.unrouteAll();
  });

  step('leaves a page that a dismissal has emptied, and closes held findings from the menu', async () => {
    const { page } = browser;
    const items = Array.from({ length: 51 }, (_, index) => ({ plugin: 200 + index, severity: 2 }));
    await app.import(nessusReport(daysAgo(2), [{ ip: '192.0.2.2', items }]));
    await page.goto('/findings?asset=192.0.2.2&page=2');
    await page.getByLabel('Select this page').check();
    await button('Dismiss').click();
    await page.getByLabel('Reason').fill('Not ours.');
    await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).click();
    await shown('1–50 of 50');

    await app.import(nessusReport(daysAgo(1), [{ ip: '192.0.2.2', items: items.slice(0, 1) }]));
    await go('Import');
    await shown('close them from its menu');
    await page.getByRole('button', { name: 'Actions for' }).first().click();
    await page.getByRole('menuitem', { name: 'Close the held findings' }).click();
    await button('Close them').click();
    await shown('50 fixed');

    await page.goto('/findings?state=fixed');
    await page.getByLabel('Select this page').check();
    await button('Assign').waitFor();
    expect(await button('Dismiss').count()).toBe(0);
  });

  step('stays signed in on going into production mode', async () => {
    await go('Settings');
    await tab('Deployment');
    await browser.page.getByLabel('Production').check();
    await button('Save').click();
    const token = await browser.page.getByRole('group', { name: 'Secret' }).innerText();
    await button('Sign out').waitFor();
    const answers = await Promise.all([
      app.api.get('/api/me'),
      app.api.get('/api/me', { 'x-access-token': token }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([401, 200]);
    await button('I have saved it').click();
  });

  step("shows the next person nothing of an ended token's chat", async () => {
    const { page } = browser;
    const headers = { 'x-access-token': await page.evaluate(() => sessionStorage.getItem('trisage-token')) };
    const reader = (await app.api.post('/api/tokens', { name: 'Bob', role: 'read' }, headers)).body;
    await go('Chat');
    await button('What should I fix first, and why?').click();
    await shown('made up');
    browser.expectRefusals(401);
    // The token ends only once the question is on its way, or a poll could sign the page out first.
    await page.route(
      '**/api/chat',
      async (route) => {
        await app.api.post(
          '/api/config/deployment',
          { mode: 'production', accessToken: 'x'.repeat(20) },
          headers,
        );
        await route.continue().catch(() => undefined);
      },
      { times: 1 },
    );
    await button('Send').waitFor();
    await page.getByLabel('Your question').fill('And then?');
    await button('Send').click();
    await page.locator('input[type=password]').fill(reader.token);
    await button('Sign in').click();
    await shown('Ask anything about your vulnerabilities');
  });

  const OWNER = { 'x-access-token': 'x'.repeat(20) };
  const signedOut = async (path = '/') => {
    await browser.page.evaluate(() => sessionStorage.clear());
    await browser.page.context().clearCookies();
    await browser.page.goto(path);
  };
  const signOn = async (login, path) => {
    await signedOut(path);
    await go('Continue with single sign-on');
    await browser.page.getByLabel('Login').fill(login);
    await button('Log in').click();
  };

  step('sets single sign-on up, and invites a user who chooses a password', async () => {
    const { page } = browser;
    provider = await TestProvider.start(`${app.api.url}/auth/sso/callback`);
    await page.evaluate((token) => sessionStorage.setItem('trisage-token', token), OWNER['x-access-token']);
    await page.goto('/settings/sso');
    await page.getByLabel('Issuer').fill(provider.client.issuer);
    await page.getByLabel('Client ID').fill(provider.client.clientId);
    await page.locator('[name=clientSecret]').fill(provider.client.clientSecret);
    await page.getByLabel(/^Group/).fill('shop-staff');
    await page.getByPlaceholder('All').fill('Shop');
    await page.keyboard.press('Enter');
    await button('Add a group').click();
    await page
      .getByLabel(/^Group/)
      .last()
      .fill('security');
    await page.getByLabel('Role').last().selectOption('admin');
    await button('Save').click();
    await button('Turn off').waitFor();
    await browser.check();

    await tab('Users');
    await button('Invite a user').click();
    await page.getByLabel('Name').fill('Pat Reader');
    await page.getByLabel('E-mail address').fill('pat@example.com');
    await button('Make the link').click();
    await signedOut(await page.getByRole('group', { name: 'Secret' }).innerText());
    for (const name of ['password', 'again']) await page.locator(`[name=${name}]`).fill('a long password');
    await browser.check();
    await button('Save and sign in').click();
    await button('Sign out').click();
    await page.getByLabel('E-mail address').fill('pat@example.com');
    await page.locator('[name=password]').fill('a long password');
    await browser.check();
    await button('Sign in').click();
    await shown('Pat Reader');
  });

  step('lands a person in their team, and has a second one approve their exception', async () => {
    const { page } = browser;
    provider.people.wendy = { name: 'Wendy Shop', email: 'wendy@example.com', groups: ['shop-staff'] };
    provider.people.sam = { name: 'Sam Security', groups: ['staff', 'security'] };
    const { findings } = (await app.api.get('/api/findings?asset=192.0.2.1', OWNER)).body;
    const [{ id, assetId, title }] = findings;
    await app.api.post(`/api/assets/${assetId}`, { owner: 'Shop' }, OWNER);
    await app.api.post(`/api/findings/${id}`, { assignee: 'Wendy Shop' }, OWNER);
    const current = async () => (await app.api.get(`/api/findings/${id}`, OWNER)).body;
    expect((await app.api.get('/api/assets', OWNER)).body.total).toBeGreaterThan(1);

    await signOn('wendy');
    await page.getByRole('region', { name: 'My work' }).getByRole('button', { name: title }).click();
    const seen = await page.evaluate(async () => (await fetch('/api/assets')).json());
    expect(seen).toMatchObject({ total: 1, assets: [{ owner: 'Shop' }] });
    await page.getByLabel('Your comment').fill('The vendor has no patch yet.');
    await button('Comment').click();
    await button('Accept the risk').click();
    await page.getByLabel('Reason').fill('The host is isolated.');
    await button('Ask for approval').click();
    await shown(/Wendy Shop asked on .* to accept the risk/);
    await page.getByRole('button', { name: 'Ask for approval' }).waitFor({ state: 'hidden' });
    await browser.check();
    expect(await current()).toMatchObject({ state: 'open' });

    await signOn('sam', '/requests');
    await button('Approve').waitFor();
    await browser.check();
    await button('Approve').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
    await shown('No request is pending');
    expect(await current()).toMatchObject({
      state: 'accepted',
      decision: { decidedBy: 'Wendy Shop', approvedBy: 'Sam Security' },
    });
    expect((await app.api.get(`/api/findings/${id}/comments`, OWNER)).body.comments).toMatchObject([
      { author: 'Wendy Shop', text: 'The vendor has no patch yet.' },
    ]);
  });

  step('refuses a wrong state, a wrong nonce, another issuer and an unmapped group', async () => {
    provider.people.guest = { name: 'Guest', groups: ['visitors'] };
    for (const [login, fault, words] of [
      ['wendy', { replaced: { state: 'another' } }, 'answer was not accepted'],
      ['wendy', { replaced: { nonce: 'another' } }, 'answer was not accepted'],
      ['wendy', { isAnotherIssuer: true }, 'answer was not accepted'],
      ['guest', {}, 'None of your groups has access'],
    ]) {
      Object.assign(provider, { replaced: {}, isAnotherIssuer: false }, fault);
      await signOn(login);
      await shown(words);
      expect(await browser.page.evaluate(async () => (await fetch('/api/me')).status)).toBe(401);
    }
    const { users } = (await app.api.get('/api/users', OWNER)).body;
    expect(users.map(({ name }) => name)).toEqual(['Pat Reader', 'Sam Security', 'Wendy Shop']);
  });
});
