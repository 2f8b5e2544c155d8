// Importing a large Nessus file, beside a peer in the same run.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../workspace.mjs';
import { onBothDatabases } from './databases.mjs';
import { makeNessus } from './make-nessus.mjs';
import { HERE, medianOf, SHARED } from './setting.mjs';
import { timeUpload } from './time-upload.mjs';

const MEGABYTE = 2 ** 20;

async function prepare(work) {
  if (!existsSync(join(HERE, 'node_modules'))) {
    execFileSync('npm', ['ci', '--ignore-scripts'], {
      cwd: HERE,
      stdio: ['ignore', 2, 2],
      shell: process.platform === 'win32',
    });
  }
  const bundle = ['tools/bundle.mjs', 'libs/scanner-parsers/src/index.ts', 'dist/bench/scanner-parsers.js'];
  execFileSync(process.execPath, bundle, { cwd: ROOT });
  const file = (name, megabytes, network) =>
    makeNessus(join(SHARED, 'scans/nessus'), join(work, name), megabytes * MEGABYTE, network);
  return { warmUp: file('warm-up', 5, 1), small: file('small', 5, 2), large: file('large', 50, 3) };
}

function timeReader(reader, warmUp, file) {
  return JSON.parse(
    execFileSync(process.execPath, [join(HERE, 'time-reader.cjs'), reader, warmUp, file], {
      encoding: 'utf8',
    }),
  ).seconds;
}

function report(rounds) {
  const median = (pick) => medianOf(rounds.map(pick));
  const worst = (pick) => Math.max(...rounds.map(pick));
  const seconds = (pick) => `${median(pick).toFixed(2)} s`;
  const { totalFindings, assets } = rounds[0].large.result;
  console.log(
    `\n50 MB of Nessus XML: ${totalFindings} findings on ${assets} hosts. Node ${process.version}, ${availableParallelism()} cores, ${rounds.length} rounds.`,
  );
  console.log(
    `Medians: peer ${seconds((r) => r.peer)}, parser ${seconds((r) => r.parser)}, upload ${seconds((r) => r.large.seconds)}, 5 MB upload ${seconds((r) => r.small.seconds)}.\n`,
  );

  return [
    ["Parser's speed, times the peer's (median)", median((r) => r.peer / r.parser), 'at least', 3],
    [
      "Upload to stored and scored, share of the peer's time (median)",
      median((r) => r.large.seconds / r.peer),
      'at most',
      1,
    ],
    ["The same, times our parser's time (median)", median((r) => r.large.seconds / r.parser), 'at most', 3],
    ['Extra memory, MB (worst)', worst((r) => r.large.extraBytes / MEGABYTE), 'at most', 200],
    ['Longest stall of the event loop, ms (worst)', worst((r) => r.large.stallMs), 'at most', 100],
    [
      "5 MB upload, share of the 50 MB one's time (median)",
      median((r) => r.small.seconds / r.large.seconds),
      'at most',
      0.15,
    ],
  ];
}

export async function benchImports(setting) {
  const { warmUp, small, large } = await prepare(setting.work);
  return onBothDatabases(setting, async (newDatabase) => {
    const rounds = [];
    while (rounds.length < setting.roundCount) {
      console.error(`Imports: round ${rounds.length + 1} of ${setting.roundCount}`);
      rounds.push({
        peer: timeReader('peer', warmUp, large),
        parser: timeReader('trisage', warmUp, large),
        large: await timeUpload(await newDatabase(`large${rounds.length}`), warmUp, large),
        small: await timeUpload(await newDatabase(`small${rounds.length}`), warmUp, small),
      });
    }
    return report(rounds);
  });
}
