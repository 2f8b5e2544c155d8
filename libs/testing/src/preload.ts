import { join } from 'node:path';
import { WORKSPACE_ROOT } from './workspace';

/** The setting that has a process, and its worker threads, load one of the faults in `preloads/`. */
export function preload(fault: 'windows-fsync' | 'failing-checkpoint' | 'endless-stat'): {
  NODE_OPTIONS: string;
} {
  const path = join(WORKSPACE_ROOT, 'libs/testing/src/preloads', `${fault}.cjs`);
  return { NODE_OPTIONS: `--require=${JSON.stringify(path)}` };
}
