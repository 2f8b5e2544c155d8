// Loading and updating a full-size catalog, beside unzipping and parsing the same files.
import { execFile } from 'node:child_process';
import { cpSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { FULL_SIZE, makeCatalog } from './make-catalog.mjs';
import { FIRST_DAY, nextDays } from './next-days.mjs';
import { withProductionEnv } from './servers.mjs';
import { benchEnv, HERE, medianOf, TRISAGE } from './setting.mjs';

const DAYS = 30;
const MEGABYTE = 2 ** 20;

const node = async (args, env) => (await promisify(execFile)(process.execPath, args, { env })).stdout.trim();

/** The whole command, from its start to its end. */
async function timeSync(env, from, day = FIRST_DAY) {
  const start = performance.now();
  const printed = await node(
    ['--require', join(HERE, 'peak-memory.cjs'), TRISAGE, 'sync', '--from', from, '--as-of', day],
    env,
  );
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(printed.split('\n').at(-1)) / 1024,
  };
}

/** The baseline is taken before and after, since the machine's speed drifts. */
async function timeFirstLoad(name, env, feeds) {
  const parse = async () => Number(await node([join(HERE, 'time-parse.cjs'), feeds]));
  const [before, load, after] = [await parse(), await timeSync(env, feeds), await parse()];
  const baseline = (before + after) / 2;
  console.log(
    `First load, ${name}: ${load.seconds.toFixed(1)} s and ${Math.round(load.megabytes)} MB; unzipping and parsing ${baseline.toFixed(1)} s.`,
  );
  return { ...load, times: load.seconds / baseline };
}

export async function benchFirstLoad({ work, feeds }) {
  const [smallFeeds, smallData, data] = ['small-feeds', 'small-data', 'first-load'].map((name) =>
    join(work, name),
  );
  makeCatalog(smallFeeds, FULL_SIZE / 10);
  const small = await timeFirstLoad('a tenth, embedded', benchEnv(smallData), smallFeeds);
  const embedded = await timeFirstLoad('embedded', benchEnv(data), feeds);
  const [{ day, folder }] = nextDays(feeds, work);
  const update = await timeSync(benchEnv(data), folder, day);
  rmSync(data, { recursive: true });
  const [postgres, postgresUpdate] = await withProductionEnv(work, async (env) => [
    await timeFirstLoad('PostgreSQL', env, feeds),
    await timeSync(env, folder, day),
  ]);
  console.log(
    `A day's update: ${update.seconds.toFixed(1)} s embedded, ${postgresUpdate.seconds.toFixed(1)} s on PostgreSQL.`,
  );
  return [
    ['First load, embedded, times unzipping and parsing', embedded.times, 'at most', 8],
    ['First load, PostgreSQL, times unzipping and parsing', postgres.times, 'at most', 5],
    ['Peak memory of a first load, MB', Math.max(embedded.megabytes, postgres.megabytes), 'at most', 1_200],
    ['Ten times the CVEs, times the time', embedded.seconds / small.seconds, 'at most', 10],
    ['Ten times the CVEs, times the memory', embedded.megabytes / small.megabytes, 'at most', 1.25],
    ["A day's update, embedded, share of the first load", update.seconds / embedded.seconds, 'at most', 0.25],
    [
      "A day's update, PostgreSQL, share of the first load",
      postgresUpdate.seconds / postgres.seconds,
      'at most',
      0.25,
    ],
  ];
}

function bytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  return sizes.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
}

/** History is not taken out of the growth, so the figure errs on the high side. */
export async function benchGrowth({ work, feeds, synced }) {
  const data = join(work, 'growing');
  cpSync(synced, data, { recursive: true });
  const before = bytesIn(data);
  const seconds = [];
  for (const { day, folder } of nextDays(feeds, work)) {
    seconds.push((await timeSync(benchEnv(data), folder, day)).seconds);
    rmSync(folder, { recursive: true });
    if (seconds.length === DAYS) break;
  }
  const after = bytesIn(data);
  rmSync(data, { recursive: true });
  console.log(
    `${DAYS} updates of ${medianOf(seconds).toFixed(1)} s: from ${Math.round(before / MEGABYTE)} MB to ${Math.round(after / MEGABYTE)} MB.`,
  );
  return [
    [
      `Growth of the embedded directory in ${DAYS} days, history included`,
      after / before - 1,
      'at most',
      0.5,
    ],
  ];
}
