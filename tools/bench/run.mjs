// `npm run bench`: importing a large Nessus file, beside a peer in the same run. Exits with 1 on a miss.
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT } from '../workspace.mjs';
import { makeNessus } from './make-nessus.mjs';
import { benchEnv, timeUpload } from './time-upload.mjs';

const MEGABYTE = 2 ** 20;
const ROUNDS = Number(process.argv[2] ?? 5);
const HERE = join(ROOT, 'tools/bench');
const SHARED = resolve(ROOT, process.env.TRISAGE_TEST_SHARED_DIR ?? '../shared');

async function prepare(work) {
  if (!existsSync(join(SHARED, 'scans/nessus')))
    throw new Error(`The benchmark needs the real scans and feeds in ${SHARED}.`);
  if (!existsSync(join(HERE, 'node_modules'))) {
    execFileSync('npm', ['ci', '--ignore-scripts'], {
      cwd: HERE,
      stdio: ['ignore', 2, 2],
      shell: process.platform === 'win32',
    });
  }
  await build({
    absWorkingDir: ROOT,
    entryPoints: ['libs/scanner-parsers/src/index.ts'],
    outfile: 'dist/bench/scanner-parsers.js',
    bundle: true,
    platform: 'node',
    tsconfig: 'tsconfig.base.json',
  });
  const synced = join(work, 'synced');
  console.error('Syncing the catalog');
  execFileSync(process.execPath, [join(ROOT, 'dist/trisage.js'), 'sync', '--from', join(SHARED, 'feeds')], {
    env: benchEnv(synced),
    stdio: 'pipe',
  });
  const file = (name, megabytes, network) =>
    makeNessus(join(SHARED, 'scans/nessus'), join(work, name), megabytes * MEGABYTE, network);
  return { synced, warmUp: file('warm-up', 5, 1), small: file('small', 5, 2), large: file('large', 50, 3) };
}

function timeReader(reader, warmUp, file) {
  return JSON.parse(
    execFileSync(process.execPath, [join(HERE, 'time-reader.cjs'), reader, warmUp, file], {
      encoding: 'utf8',
    }),
  ).seconds;
}

function report(rounds) {
  const median = (pick) => rounds.map(pick).sort((a, b) => a - b)[Math.floor(rounds.length / 2)];
  const worst = (pick) => Math.max(...rounds.map(pick));
  const seconds = (pick) => `${median(pick).toFixed(2)} s`;
  const { totalFindings, assets } = rounds[0].large.result;
  console.log(
    `\n50 MB of Nessus XML: ${totalFindings} findings on ${assets} hosts. Node ${process.version}, ${availableParallelism()} cores, ${rounds.length} rounds.`,
  );
  console.log(
    `Medians: peer ${seconds((r) => r.peer)}, parser ${seconds((r) => r.parser)}, upload ${seconds((r) => r.large.seconds)}, 5 MB upload ${seconds((r) => r.small.seconds)}.\n`,
  );

  const checks = [
    ["Parser's speed, times the peer's (median)", median((r) => r.peer / r.parser), 'at least', 3],
    [
      "Upload to stored and scored, share of the peer's time (median)",
      median((r) => r.large.seconds / r.peer),
      'at most',
      1,
    ],
    ['Extra memory, MB (worst)', worst((r) => r.large.extraBytes / MEGABYTE), 'at most', 200],
    ['Longest stall of the event loop, ms (worst)', worst((r) => r.large.stallMs), 'at most', 100],
    [
      "5 MB upload, share of the 50 MB one's time (median)",
      median((r) => r.small.seconds / r.large.seconds),
      'at most',
      0.15,
    ],
  ];
  for (const [name, value, bound, target] of checks) {
    const isMet = bound === 'at least' ? value >= target : value <= target;
    console.log(
      `${name.padEnd(64)}${value.toFixed(2).padStart(7)}  ${`${bound} ${target}`.padEnd(14)}${isMet ? 'met' : 'MISSED'}`,
    );
    if (!isMet) process.exitCode = 1;
  }
}

const work = mkdtempSync(join(tmpdir(), 'trisage-bench-'));
try {
  const { synced, warmUp, small, large } = await prepare(work);
  const rounds = [];
  while (rounds.length < ROUNDS) {
    console.error(`Round ${rounds.length + 1} of ${ROUNDS}`);
    rounds.push({
      peer: timeReader('peer', warmUp, large),
      parser: timeReader('trisage', warmUp, large),
      large: await timeUpload(synced, warmUp, large),
      small: await timeUpload(synced, warmUp, small),
    });
  }
  report(rounds);
} finally {
  rmSync(work, { recursive: true, force: true });
}
