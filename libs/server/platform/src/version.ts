import { readFileSync } from 'node:fs';
import { packageFile } from './package-files';

export function productVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}
