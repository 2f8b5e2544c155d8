// Installs and builds whatever is missing or out of date, so that a fresh clone needs one command.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD_STAMP, isSiteBuilt, ROOT, SITES, sourceDigest } from './workspace.mjs';

function run(command, args, shell = false) {
  // Progress goes to standard error, like the product's own.
  const { status } = spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], shell });
  if (status !== 0) process.exit(status ?? 1);
}

function readJson(...path) {
  const file = join(ROOT, ...path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

function isInstalled() {
  const { dependencies, devDependencies } = readJson('package.json');
  return Object.entries({ ...dependencies, ...devDependencies }).every(
    ([name, version]) => readJson('node_modules', name, 'package.json').version === version,
  );
}

function isBuilt() {
  const stamped = existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === sourceDigest();
  return stamped && existsSync(join(ROOT, 'dist/trisage.js')) && SITES.every(isSiteBuilt);
}

if (!isInstalled()) run('npm', ['ci', '--include=dev', '--ignore-scripts'], process.platform === 'win32');
if (process.argv.includes('--rebuild') || !isBuilt()) run(process.execPath, ['tools/build.mjs']);
