// What it costs to start: `trisage rank` on a small report, and the servers when nothing has changed.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ROOT } from '../workspace.mjs';
import { onBothDatabases } from './databases.mjs';
import { awaitSnapshots, issueBenchKeys } from './lookups.mjs';
import { withServer } from './servers.mjs';
import { HERE, medianOf, TRISAGE } from './setting.mjs';

const REPORT = join(ROOT, 'examples/reports/office-network.nessus');
/** Long enough for everything that polls to have had a turn. */
const WATCHED_MS = 20_000;

function timeRank(name, env, roundCount) {
  const msOf = (...args) => {
    const start = performance.now();
    execFileSync(process.execPath, args, { env, stdio: 'pipe' });
    return performance.now() - start;
  };
  const rounds = Array.from({ length: 3 * roundCount }, () => [
    msOf('-e', '0'),
    msOf(TRISAGE, 'rank', REPORT),
  ]);
  const [bare, ours] = [0, 1].map((side) => medianOf(rounds.map((round) => round[side])));
  console.log(`${name}: ${Math.round(ours)} ms, node -e 0 ${Math.round(bare)} ms.`);
  return [`${name}, times node -e 0`, ours / bare, 'at most', 8];
}

async function cpuSecondsOfServe(work, env, use) {
  const BENCH_CPU_FILE = join(work, 'cpu-seconds');
  await withServer(['-r', join(HERE, 'cpu-time.cjs'), TRISAGE, 'serve'], { ...env, BENCH_CPU_FILE }, use);
  return Number(readFileSync(BENCH_CPU_FILE, 'utf8'));
}

async function measure({ work, roundCount }, env) {
  const [key] = issueBenchKeys(env, 1);
  const alone = timeRank('Ranking a small report', env, roundCount);
  let beside;
  const first = await cpuSecondsOfServe(work, env, async (_localUrl, intelUrl) => {
    await awaitSnapshots(intelUrl, key);
    beside = timeRank('The same beside a running server', env, roundCount);
  });
  const again = await cpuSecondsOfServe(work, env, async (localUrl) => {
    const [search] = await Promise.all([fetch(`${localUrl}/api/cves/search?q=overflow`), delay(WATCHED_MS)]);
    if (!search.ok) throw new Error(`The search answered ${search.status}.`);
  });
  console.log(`CPU seconds: ${first.toFixed(1)} for the first start, ${again.toFixed(1)} for a restart.`);
  return [alone, beside, ["A restart, share of the first start's CPU time", again / first, 'at most', 0.25]];
}

export function benchStarts(setting) {
  return onBothDatabases(setting, async (newDatabase) => measure(setting, await newDatabase('starts')));
}
