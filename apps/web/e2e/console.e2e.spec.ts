import {
  type BrowserSession,
  daysAgo,
  examplePath,
  hasChromium,
  LocalAppDriver,
  MockModelHost,
  nessusReport,
  openBrowser,
  pdfPages,
  runTrisage,
  sbom,
  scenario,
} from '@trisage/testing';
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';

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

const MARKUP = '<img src=x onerror=alert(1)>';
const LOG4SHELL = {
  plugin: 1,
  severity: 4,
  cves: ['CVE-2021-44228'],
  title: `Log4Shell ${MARKUP}`,
  solution: 'Upgrade Log4j to 2.17.1.',
};
const OTHERS = [
  {
    plugin: 2,
    severity: 4,
    port: 80,
    cves: ['CVE-2012-1823'],
    title: 'PHP-CGI',
    solution: 'Patch PHP.',
  },
  { plugin: 3, severity: 1, title: 'Weak cipher', solution: 'Turn the cipher off.' },
];

function scan(name: string, age: number, items: typeof OTHERS) {
  const report = nessusReport(daysAgo(age), [{ ip: '192.0.2.10', fqdn: 'shop.example.com', items }]);
  return { name, mimeType: 'text/xml', buffer: Buffer.from(report) };
}

// One journey: each step starts where the one before it ended.
(hasChromium() ? describe : describe.skip)('from an empty install with a synced catalog', () => {
  const step = scenario();
  const model = new MockModelHost();
  let browser: BrowserSession;
  let page: Page;
  let token: string;

  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const region = (name: string) => page.getByRole('region', { name });
  const visit = (name: string) =>
    page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
  const read = async (path: string) => (await app.api.get(path, { 'x-access-token': token })).body;
  const check = async () => {
    await page.waitForFunction(() => !document.querySelector('[aria-label=Loading], [aria-busy=true]'));
    await browser.check();
  };
  const downloadBy = async (name: string) => {
    const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
    return readFile(await download.path());
  };

  beforeAll(async () => {
    [browser] = await Promise.all([
      openBrowser(app.api.url),
      runTrisage(['sync', '--from', examplePath('feeds')], app.database.env),
    ]);
    ({ page } = browser);
  });
  afterAll(() => Promise.all([browser.close(), model.close()]));

  step(
    'reaches a ranked list through the wizard in three clicks, one of them for production mode',
    async () => {
      await page.goto('/');
      await page.getByLabel('Company name').fill('Example Ltd');
      await page.getByLabel('Address').fill(await model.listen());
      await page.evaluate(() =>
        addEventListener('pointerdown', () => (window.clicks = (window.clicks ?? 0) + 1)),
      );

      await page.getByLabel('A team').click();
      token = await page.getByLabel('Access token').inputValue();
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.getByText('Drop reports here').click(),
      ]);
      await chooser.setFiles(scan('first.nessus', 10, [...OTHERS, LOG4SHELL]));
      await page.getByText('3 new').waitFor();
      await check();
      await button('Import and finish').click();

      const fixes = region('Fix these first').getByRole('listitem');
      await fixes.first().waitFor();
      expect(await page.evaluate(() => window.clicks)).toBe(3);
      expect(await fixes.allInnerTexts()).toEqual([
        expect.stringMatching(/ACT\s+Upgrade Log4j to 2.17.1/),
        expect.stringMatching(/ACT\s+Patch PHP/),
        expect.stringMatching(/MONITOR\s+Turn the cipher off/),
      ]);
      expect(await read('/api/config/settings')).toMatchObject({
        companyName: 'Example Ltd',
        setupComplete: true,
      });
      await page.getByText('Fixed in this period').waitFor();
      await check();
    },
  );

  step("assigns the top fix, and explains its finding with the scanner's markup as text", async () => {
    await button('Assign').first().click();
    await page.getByLabel('Assignee').fill('Web team');
    await page.keyboard.press('Enter');
    await button('Web team').waitFor();
    expect(await read('/api/findings?owner=Web team')).toMatchObject({
      total: 1,
      findings: [{ worstCve: 'CVE-2021-44228' }],
    });

    await button(/^Upgrade Log4j/).click();
    await button(/^Why it scores/).click();
    await page.getByRole('heading', { name: LOG4SHELL.title }).waitFor();
    await region('Why this score').getByText('Known Exploited').waitFor();
    await check();
  });

  step('opens Assign with the assignee, and keeps that when only a ticket is added', async () => {
    await page.getByRole('dialog').getByRole('button', { name: 'Assign' }).click();
    expect(await page.getByLabel('Assignee').inputValue()).toBe('Web team');
    await page.getByLabel('Ticket').fill('SEC-7');
    const [request] = await Promise.all([
      page.waitForRequest((sent) => sent.method() === 'POST'),
      page.keyboard.press('Enter'),
    ]);
    expect(request.postDataJSON()).toEqual({ ticket: 'SEC-7' });
    await page.getByText('SEC-7').waitFor();
    await page.keyboard.press('Escape');
  });

  step('edits assets in bulk', async () => {
    await visit('Assets');
    await page.getByLabel('Select this page').check();
    await check();
    await button('Edit owner and context').click();
    await page.getByLabel('Faces the internet').selectOption('yes');
    await button('Save').click();
    await page.getByText('Faces the internet: yes').waitFor();
    expect((await read('/api/assets')).assets).toMatchObject([
      { owner: null, context: { internet_facing: true } },
    ]);
  });

  step(
    'previews a rescan beside a file that it cannot read, and closes the fixed finding once confirmed',
    async () => {
      browser.expectRefusals(400);
      await visit('Import');
      const notes = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Not a report') };
      await page.locator('input[type=file]').setInputFiles([notes, scan('second.nessus', 0, OTHERS)]);
      await page.getByRole('group', { name: 'notes.txt' }).getByRole('alert').waitFor();
      await page.getByRole('group', { name: 'second.nessus' }).getByText('1 fixed').waitFor();
      await page.getByRole('group', { name: 'second.nessus' }).getByText(LOG4SHELL.title).waitFor();
      expect((await read('/api/findings')).total).toBe(3);
      await check();
      await button('Import 1 file').click();
      await page.getByRole('link', { name: 'See what to fix' }).click();
      await button(/^Patch PHP/).waitFor();
      expect(await button(/^Upgrade Log4j/).count()).toBe(0);
    },
  );

  step('keeps filters in the address, exports by them, and dismisses a selection', async () => {
    await visit('Findings');
    await page.getByRole('table', { name: 'Findings' }).waitFor();
    await page.getByPlaceholder('Title, CVE, asset or package').fill('cipher');
    await page.waitForURL('**/findings?q=cipher');
    await page.reload();
    await page.getByText('1–1 of 1').waitFor();
    const csv = (await downloadBy('CSV')).toString();
    expect([csv.includes('Weak cipher'), csv.includes('PHP-CGI')]).toEqual([true, false]);

    await page.getByLabel('Select this page').check();
    await check();
    await button('Dismiss').click();
    await page.getByLabel('Reason').fill('The cipher is off.');
    await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).click();
    await page.getByText('No open findings pass these filters').waitFor();
    expect((await read('/api/findings?state=dismissed')).findings).toMatchObject([
      { decision: { reason: 'The cipher is off.' } },
    ]);
  });

  step(
    "finds a CVE, shows a model's guide as it comes and without its markup, and saves the PDF",
    async () => {
      model.answer = (call) =>
        call.say(`## Patch it\n\n${MARKUP}\n\n[Run](javascript:alert(1)) ![chart](/chart.png)\n\n`);
      await button('Use the dark theme').click();
      await page.getByLabel('Look up a CVE').fill('2012-1823');
      await page.keyboard.press('Enter');
      await page.getByRole('table', { name: 'CVEs' }).getByRole('link', { name: 'CVE-2012-1823' }).click();
      await region('Your affected assets').getByText('shop.example.com').waitFor();
      await button('Write the guide').click();
      await page.getByRole('heading', { name: 'Patch it' }).waitFor();
      model.calls[0].end();
      await button('Write the guide again').waitFor();
      expect(await page.locator('.markdown').innerText()).toContain(MARKUP);
      expect(await page.locator('.markdown :is(img, a)').count()).toBe(0);
      await check();
      expect((await pdfPages(await downloadBy('PDF'))).join()).toContain('CVE-2012-1823');
    },
  );

  step('marks that CVE as exploited, and removes the mark', async () => {
    const { page } = browser;
    await page.getByRole('button', { name: 'Mark as exploited' }).click();
    await page.getByLabel('How you know').fill('Incident <b>41</b>');
    await page.getByRole('button', { name: 'Mark', exact: true }).click();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await page.getByText('Incident <b>41</b>').waitFor();
    await browser.check();
    await page.getByRole('button', { name: 'Remove the mark' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Remove the mark' }).click();
    await page.getByRole('button', { name: 'Mark as exploited' }).waitFor();
  });

  step("makes one asset's context unknown again, and undoes the rescan", async () => {
    await page.getByRole('link', { name: 'shop.example.com' }).click();
    await button('Edit owner and context').click();
    await page.getByLabel('Owner', { exact: true }).fill('Shop team');
    await page.getByLabel('Faces the internet').selectOption('unknown');
    await button('Save').click();
    await region('About it').getByText('Shop team').waitFor();
    expect((await read('/api/assets')).assets[0].context).toEqual({});

    await visit('Import');
    await button('Actions for second.nessus').click();
    await page.getByRole('menuitem', { name: 'Undo' }).click();
    await page.getByText('opens 1 that it closed. Nothing that anyone entered is lost.').waitFor();
    await button('Undo the import').click();
    await page.getByText('1–1 of 1').waitFor();
    expect((await read('/api/findings?cve=CVE-2021-44228')).findings).toMatchObject([
      { assignee: 'Web team' },
    ]);
  });

  step('retries a failed upload, and imports with the options as they were typed', async () => {
    browser.expectRefusals(502);
    await page.route('**/api/assets/import?*', (route) => route.fulfill({ status: 502 }), { times: 1 });
    await page.locator('input[type=file]').setInputFiles(scan('third.nessus', 0, OTHERS));
    await button('Try again').click();
    await page.getByText('Would close: 1').waitFor();
    await button('Options').click();
    await page.getByLabel('Close the findings that it no longer shows').uncheck();
    await page.getByLabel('Scope').fill('weekly');
    await button('Import 1 file').click();
    await button('Actions for third.nessus').waitFor();
    expect((await read('/api/scanner/imports')).imports[0]).toMatchObject({ scope: 'weekly', fixed: 0 });
  });

  step('previews an inventory that uses a short name, applies it and undoes it', async () => {
    const upload = async (name: string, rows: string) => {
      const buffer = Buffer.from(`host,owner,tags\n${rows}`);
      await page.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/csv', buffer });
      await page.getByRole('group', { name }).getByText('Preview', { exact: true }).waitFor();
    };
    await upload('tags.csv', 'shop,,prod\nspare.example.com,,lab\n');
    await button('Import 1 file').click();
    await region('Past inventories').waitFor();
    await upload('wrong.csv', 'shop,Ops,pci\n');
    await page.getByText('Owner: Shop team → Ops · Tags: prod → pci, prod').waitFor();
    await check();
    await button('Import 1 file').click();
    await region('Past inventories').getByRole('row', { name: 'wrong.csv' }).getByRole('button').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    expect((await read('/api/assets?q=shop')).assets).toMatchObject([{ owner: 'Shop team', tags: ['prod'] }]);
  });

  step("maps an unknown CSV file's columns, and recognises the next file", async () => {
    browser.expectRefusals(400);
    const drop = (name, text) =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
    await drop('audit.csv', 'Box,Finding,Prio\nshop.example.com,Open admin page,P1\n');
    await button('Map its columns').click();
    await page.getByRole('textbox', { name: 'Name' }).fill('Audit');
    await page.getByLabel('Column Box').selectOption('Host or site');
    await page.getByLabel('P1', { exact: true }).selectOption('Critical');
    await check();
    await button('Save and preview').click();
    await page.getByText('Audit · 1 item on 1 asset').waitFor();
    await drop('retest.csv', 'Prio;Box;Finding\nP1;a.test;One\nP1;b.test;Two\n');
    await page.getByText('Audit · 2 items on 2 assets').waitFor();
    expect((await read('/api/scanner/mappings')).mappings).toMatchObject([
      { columns: { host: 'Box', title: 'Finding', severity: 'Prio' }, severities: { P1: 'critical' } },
    ]);
  });

  step('merges one asset into another, and exports the fix plan', async () => {
    await visit('Assets');
    await page.getByRole('table').getByRole('link', { name: 'spare.example.com' }).click();
    await button('Merge').click();
    await page.getByLabel('shop.example.com').check();
    await page.getByRole('dialog').getByRole('button', { name: 'Merge' }).click();
    await region('About it').getByText('Shop team').waitFor();
    expect((await read('/api/assets')).assets).toMatchObject([
      { name: 'shop.example.com', tags: ['prod', 'lab'] },
    ]);
    await page.getByRole('link', { name: 'Its fix plan' }).click();
    await button(/^Patch PHP/).waitFor();
    expect((await downloadBy('CSV')).toString()).toContain('Patch PHP');
  });

  step('accepts a risk, shows its end and reason, and extends it', async () => {
    await visit('Findings');
    await page.getByLabel('Select PHP-CGI').check();
    await button('Accept the risk').click();
    await page.getByLabel('Reason').fill('Behind the proxy.');
    await page.getByRole('dialog').getByRole('button', { name: 'Accept the risk' }).click();
    await region('Selection').waitFor({ state: 'hidden' });
    await page.getByLabel('State').selectOption('accepted');
    await page.getByText('Behind the proxy.').waitFor();
    await page.getByLabel('Select PHP-CGI').check();
    await button('Extend').click();
    await page.getByLabel('Until').fill('2099-01-31');
    await page.keyboard.press('Enter');
    await page.getByText('Until 2099-01-31').waitFor();
  });

  step(
    'makes an exception across a tag, exports it as OpenVEX, ends it, and previews that document',
    async () => {
      await page.getByLabel('Select PHP-CGI').check();
      await button('Dismiss').click();
      await page.getByLabel('Reason').fill('Not built with CGI.');
      await page.getByLabel('Applies to').selectOption('prod');
      await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).click();
      await region('Selection').waitFor({ state: 'hidden' });
      await visit('Exceptions');
      await region('Across a tag').getByText('Not built with CGI.').waitFor();
      const buffer = await downloadBy('Export as OpenVEX');
      await button('End').click();
      await page.getByRole('dialog').getByRole('button', { name: 'End' }).click();
      await page.getByText('No exceptions yet').waitFor();
      await page
        .locator('input[type=file]')
        .setInputFiles({ name: 'vex.json', mimeType: 'application/json', buffer });
      await page.getByText('would dismiss 1 finding').waitFor();
      await check();
      expect((await read('/api/findings?cve=CVE-2012-1823')).total).toBe(1);
      await button('Apply it').click();
      await page.getByText('dismissed 1 finding').waitFor();
      expect((await read('/api/findings?cve=CVE-2012-1823')).total).toBe(0);
    },
  );

  step('warns of the work that undoing the first import would lose', async () => {
    await visit('Import');
    await button('Actions for first.nessus').click();
    await page.getByRole('menuitem', { name: 'Undo' }).click();
    await page.getByRole('alert').getByText('The assignee or ticket of 1 finding').waitFor();
    await button('Cancel').click();
  });

  step('tells where a package runs, and that it could not be checked', async () => {
    const buffer = Buffer.from(sbom('billing', ['pkg:hex/plug@1.9.0', 'pkg:hex/plug@1.14.0']));
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'bom.json', mimeType: 'application/json', buffer });
    await button('Import 1 file').click();
    await button('Actions for bom.json').waitFor();
    await visit('Components');
    await page.getByPlaceholder('Name, such as log4j').fill('plug');
    await button('plug 1.9.0 · 1 asset').click();
    await page.getByText('1 component on 1 asset. 1 could not be checked').waitFor();
    await check();
    await page.getByRole('link', { name: 'billing' }).click();
    await region('What it runs').getByText('pkg:hex/plug@1.14.0').waitFor();
  });

  step('signs out, refuses a wrong token, and offers a reader nothing that changes data', async () => {
    const headers = { 'x-access-token': token, 'content-type': 'application/json' };
    const reader = await app.api.send('/api/tokens', {
      method: 'POST',
      headers,
      body: JSON.stringify({ name: 'Auditor', role: 'read' }),
    });
    browser.expectRefusals(401);
    await button('Sign out').click();
    const field = page.locator('input[type=password]');
    await field.fill('not-the-token');
    await button('Sign in').click();
    await page.getByText('This token is wrong').waitFor();
    await check();
    await field.fill(reader.body.token);
    await button('Sign in').click();
    await button(/^Upgrade Log4j/).waitFor();
    expect(await page.getByText(/^(Assign|Import a report)$/).count()).toBe(0);
  });

  step('takes an import token to Import from any address', async () => {
    const made = await app.api.post(
      '/api/tokens',
      { name: 'Job', role: 'import' },
      { 'x-access-token': token },
    );
    await page.evaluate((job) => sessionStorage.setItem('trisage-token', job), made.body.token);
    await page.goto('/findings');
    await page.getByText('Drop reports here').waitFor();
    expect(new URL(page.url()).pathname).toBe('/import');
  });

  step('still shows the API reference', async () => {
    await visit('API reference');
    // Swagger UI draws only the part of a long list that is in view.
    await page.getByText('/ready', { exact: true }).waitFor();
  });
});
