import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { ROOT } from '../workspace.mjs';

export const HERE = join(ROOT, 'tools/bench');
export const SHARED = resolve(ROOT, process.env.TRISAGE_TEST_SHARED_DIR ?? '../shared');
export const TRISAGE = join(ROOT, 'dist/trisage.js');

export function benchEnv(dataDir) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(TRISAGE_|DATABASE_URL|REDIS_URL)/.test(name),
  );
  const quiet = {
    TRISAGE_OFFLINE: '1',
    TRISAGE_LOCAL_PORT: '0',
    TRISAGE_INTEL_PORT: '0',
    TRISAGE_LOG_LEVEL: 'error',
    TRISAGE_MAX_UPLOAD_MB: '1000',
  };
  return { ...Object.fromEntries(own), ...quiet, TRISAGE_DATA_DIR: dataDir };
}

export function trisage(env, ...args) {
  return execFileSync(process.execPath, [TRISAGE, ...args], { env, stdio: 'pipe', encoding: 'utf8' }).trim();
}

export function medianOf(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
