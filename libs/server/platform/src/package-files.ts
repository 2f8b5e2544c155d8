import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A file that ships with the package, found alike from the bundle and from the sources under test. */
export function packageFile(...parts: string[]): string {
  let directory = __dirname;
  while (!existsSync(join(directory, 'package.json')) && directory !== dirname(directory)) {
    directory = dirname(directory);
  }
  return join(directory, ...parts);
}

/** The bundle that the build makes of `<name>.worker.ts`. */
export function workerFile(name: string): string {
  return packageFile('dist', 'workers', `${name}.js`);
}
