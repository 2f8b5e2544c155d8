// Prints what decides a test's outcome from outside the repository, so that Nx reruns the tests when that changes.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const PROGRAMS = ['redis-server', 'prlimit', 'tinyproxy', ...BROWSERS];
const { PATH = '', TRISAGE_TEST_SHARED_DIR: shared = '../shared' } = process.env;

const isOnPath = (program) => PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));
const sizesIn = (folder) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).size])
    : [];

console.log(
  JSON.stringify({
    node: process.version,
    settings: Object.entries(process.env)
      .filter(([name]) => name.startsWith('TRISAGE_TEST_'))
      .sort(),
    programs: PROGRAMS.filter(isOnPath),
    postgres: existsSync('/usr/lib/postgresql'),
    data: ['feeds', 'scans', 'ranking', 'versions'].flatMap((part) => sizesIn(join(shared, part))),
  }),
);
