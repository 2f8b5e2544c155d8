// Uses nothing but Node, because it runs before anything is installed.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const BUILD_STAMP = join(ROOT, 'dist/.built-from');

export function sourceFiles() {
  return ['apps', 'libs']
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((file) => join(top, file)))
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.spec.ts'))
    .sort();
}

export function sourceDigest() {
  const hash = createHash('sha256');
  for (const file of ['package.json', 'tools/build.mjs', 'tools/swc-options.json', ...sourceFiles()]) {
    hash.update(file).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}
