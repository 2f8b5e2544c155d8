import { join, resolve } from 'node:path';

export const WORKSPACE_ROOT = resolve(__dirname, '../../..');

export function examplePath(...parts: string[]): string {
  return join(WORKSPACE_ROOT, 'examples', ...parts);
}
