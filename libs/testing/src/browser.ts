import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Page } from 'playwright-core';
import { WORKSPACE_ROOT } from './workspace';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  // Where there is no GPU, one would be emulated.
  '--disable-gpu',
  '--disable-sync',
  '--no-first-run',
];

const AXE_RUN = `axe.run({ resultTypes: ['violations'], iframes: false }).then(({ violations }) =>
  violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => id + ': ' + node.html + ' ' + node.failureSummary)))`;

function chromiumPath(): string | undefined {
  const folders = (process.env['PATH'] ?? '').split(delimiter);
  return ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((file) => existsSync(file));
}

/** CI demands one, so that the browser tests cannot be skipped unnoticed. */
export function hasChromium(): boolean {
  const found = chromiumPath() !== undefined;
  if (!found && process.env['TRISAGE_TEST_REQUIRE_CHROMIUM'])
    throw new Error('Chromium is required, but is not on the path.');
  return found;
}

export interface BrowserSession {
  page: Page;
  /** The browser logs every refused request as an error. This excuses those with one status. */
  expectRefusals(status: number): void;
  /** Fails on any console error so far, and on a serious accessibility violation in the page as it stands. */
  check(): Promise<void>;
  /** Also fails on a console error since the last check. */
  close(): Promise<void>;
}

export async function openBrowser(baseURL: string): Promise<BrowserSession> {
  // Loaded on demand: it is large, and most tests have no use for it.
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: QUIET });
  const page = await browser.newPage({
    baseURL,
    viewport: { width: 1366, height: 860 },
    reducedMotion: 'reduce',
  });
  const errors: string[] = [];
  const excused: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => {
    const text = message.text();
    if (message.type() === 'error' && !excused.some((words) => text.includes(words)))
      errors.push(`${text} (${message.location().url})`);
  });
  const failOn = (problems: string[]): void => {
    if (problems.length > 0) throw new Error(`At ${page.url()}:\n${problems.join('\n')}`);
  };

  return {
    page,
    expectRefusals: (status) => void excused.push(`responded with a status of ${status}`),
    async check() {
      if (!(await page.evaluate<boolean>(`'axe' in window`)))
        await page.evaluate(readFileSync(join(WORKSPACE_ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8'));
      const violations = await page.evaluate<string[]>(AXE_RUN);
      failOn([...errors.splice(0), ...violations]);
    },
    async close() {
      await browser.close();
      failOn(errors);
    },
  };
}
