// Makes the README's picture of Today from `trisage demo`. It needs Chromium, on the path or named by CHROMIUM.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { withDemo } from './demo-servers.mjs';
import { ROOT } from './workspace.mjs';

const executablePath =
  process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const args = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
];

await withDemo(async (urls) => {
  const browser = await chromium.launch({ executablePath, args: [...args, '--disable-lcd-text'] });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 1015 }, reducedMotion: 'reduce' });
    await page.goto(urls['local-app'], { waitUntil: 'networkidle' });
    await page.getByText('Fixed in this period').waitFor();
    await page.screenshot({ path: join(ROOT, 'docs/today.png') });
  } finally {
    await browser.close();
  }
});
