// Lookups while the same embedded database takes a sync and a large import.
import { execFile } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { makeNessus } from './make-nessus.mjs';
import { nextDays } from './next-days.mjs';
import { awaitSnapshots, issueBenchKey, lookupPaths } from './lookups.mjs';
import { withServer } from './servers.mjs';
import { benchEnv, SHARED, TRISAGE } from './setting.mjs';
import { upload } from './local-app.mjs';

const EVERY_MS = 20;

/** At a steady rate, so that a stall counts against every lookup that it holds up. No id is asked for twice. */
async function p99While(work, get, paths) {
  let isDone = false;
  const working = work().finally(() => (isDone = true));
  const lookups = [];
  while (!isDone) {
    const start = performance.now();
    lookups.push(get(paths.pop()).then(() => performance.now() - start));
    await delay(EVERY_MS);
  }
  await working;
  const times = (await Promise.all(lookups)).sort((a, b) => a - b);
  return times[Math.ceil(times.length * 0.99) - 1];
}

export async function benchBusy({ work, feeds, synced }) {
  const data = join(work, 'busy');
  cpSync(synced, data, { recursive: true });
  const env = benchEnv(data);
  const key = issueBenchKey(env);
  const report = makeNessus(join(SHARED, 'scans/nessus'), join(work, 'busy.nessus'), 50 * 2 ** 20, 4);
  const [{ day, folder }] = nextDays(feeds, work);
  const figures = await withServer([TRISAGE, 'serve'], env, async (localUrl, intelUrl) => {
    const get = async (path) => {
      const response = await fetch(intelUrl + path, { headers: { authorization: `Bearer ${key}` } });
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return response.text();
    };
    await awaitSnapshots(intelUrl, key);
    const paths = await lookupPaths(get);
    const sync = () =>
      promisify(execFile)(process.execPath, [TRISAGE, 'sync', '--from', folder, '--as-of', day], { env });
    return [
      [
        'Lookups during a 50 MB import, p99 in ms',
        await p99While(() => upload(localUrl, report), get, paths),
        'at most',
        250,
      ],
      ["Lookups during a day's sync, p99 in ms", await p99While(sync, get, paths), 'at most', 250],
    ];
  });
  rmSync(data, { recursive: true });
  return figures;
}
