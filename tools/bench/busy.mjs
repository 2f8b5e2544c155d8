// Lookups while the same database takes a sync and a large import.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { onBothDatabases } from './databases.mjs';
import { makeNessus } from './make-nessus.mjs';
import { nextDays } from './next-days.mjs';
import { awaitSnapshots, issueBenchKeys, lookupPaths } from './lookups.mjs';
import { withServer } from './servers.mjs';
import { SHARED, TRISAGE } from './setting.mjs';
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

function measure({ work, feeds, roundCount }, env) {
  const [key] = issueBenchKeys(env, 1);
  const report = makeNessus(join(SHARED, 'scans/nessus'), join(work, 'busy.nessus'), 50 * 2 ** 20, 4);
  const [paths, days] = [lookupPaths(feeds), nextDays(feeds, work)];
  return withServer([TRISAGE, 'serve'], env, async (localUrl, intelUrl) => {
    const get = async (path) => {
      const response = await fetch(intelUrl + path, { headers: { authorization: `Bearer ${key}` } });
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return response.text();
    };
    await awaitSnapshots(intelUrl, key);
    const duringImport = await p99While(() => upload(localUrl, report), get, paths);
    // Each later sync also competes with the snapshots and the re-scoring that the one before set off.
    const duringSyncs = [];
    while (duringSyncs.length < roundCount) {
      const { day, folder } = days.next().value;
      const sync = () =>
        promisify(execFile)(process.execPath, [TRISAGE, 'sync', '--from', folder, '--as-of', day], { env });
      duringSyncs.push(await p99While(sync, get, paths));
    }
    console.log(`Each sync's p99 in ms: ${duringSyncs.map(Math.round).join(', ')}.`);
    return [
      ['Lookups during a 50 MB import, p99 in ms', duringImport, 'at most', 250],
      ["Lookups during a day's sync, worst p99 in ms", Math.max(...duringSyncs), 'at most', 250],
    ];
  });
}

export function benchBusy(setting) {
  return onBothDatabases(setting, async (newDatabase) => measure(setting, await newDatabase('busy')));
}
