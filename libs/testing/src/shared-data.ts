import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { WORKSPACE_ROOT } from './workspace';

const SHARED_DIR = resolve(WORKSPACE_ROOT, process.env['TRISAGE_TEST_SHARED_DIR'] ?? '../shared');

/** A path in the folder of real feeds and reports that is kept outside the repository. */
export function sharedPath(...parts: string[]): string {
  return join(SHARED_DIR, ...parts);
}

/** Whether the real data is there. CI demands it, so that its tests cannot be skipped unnoticed. */
export function hasSharedData(): boolean {
  const found = existsSync(sharedPath('feeds')) && existsSync(sharedPath('scans'));
  if (!found && process.env['TRISAGE_TEST_REQUIRE_SHARED']) {
    throw new Error(`The real feeds and scans are required, but ${SHARED_DIR} does not hold them.`);
  }
  return found;
}
