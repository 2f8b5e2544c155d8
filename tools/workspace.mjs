// Uses nothing but Node, because it runs before anything is installed.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const BUILD_STAMP = join(ROOT, 'dist/.built-from');

export const SITES = ['console', 'portal'];

function filesIn(...folders) {
  return folders
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((file) => join(top, file)))
    .filter((file) => /\.\w+$/.test(file) && !file.endsWith('.spec.ts'))
    .sort();
}

function digestOf(files) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(join(ROOT, file)));
  return hash.digest('hex');
}

/** Of the command and the servers. */
export function sourceFiles() {
  return filesIn('apps', 'libs').filter(
    (file) => file.endsWith('.ts') && !file.startsWith(join('apps/web/')),
  );
}

export function sourceDigest() {
  return digestOf(['package.json', 'tools/build.mjs', 'tools/swc-options.json', ...sourceFiles()]);
}

export function siteStamp(site) {
  return join(ROOT, 'dist', `.${site}-built-from`);
}

export function siteDigest(site) {
  const sources = filesIn('apps/web/src/shared', `apps/web/src/${site}`);
  return digestOf(['package.json', 'tools/build-pages.mjs', ...sources]);
}

export function isSiteBuilt(site) {
  const files = [siteStamp(site), join(ROOT, 'dist/web', site, 'index.html')];
  return files.every(existsSync) && readFileSync(siteStamp(site), 'utf8') === siteDigest(site);
}
