// GET /v1/cve/{id} with key check, limits and usage on, beside a bare node:http server in the same run.
import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { ROOT } from '../workspace.mjs';
import { onBothDatabases } from './databases.mjs';
import { withServer } from './servers.mjs';
import { HERE, medianOf, TRISAGE } from './setting.mjs';

const KNOWN_IDS = 10_000;
/** More than a round gets through, and few enough that five rounds share none. */
const NEW_IDS = 70_000;
const MANY_KEYS = 200;
const CONNECTIONS = 50;
const SECONDS = 3;

/** Each is of an account of its own. */
export function issueBenchKeys(env, count) {
  const program = join(ROOT, 'dist/bench/issue-keys.js');
  execFileSync(process.execPath, [join(ROOT, 'tools/bundle.mjs'), join(HERE, 'issue-keys.mjs'), program]);
  return execFileSync(process.execPath, [program, count], { env, encoding: 'utf8' }).trim().split('\n');
}

async function hasSnapshots(url, key) {
  return (await fetch(`${url}/v1/bundle`, { method: 'HEAD', headers: { authorization: `Bearer ${key}` } }))
    .ok;
}

/** Snapshots are built when the server starts, the bundle last, and would compete with what is measured. */
export async function awaitSnapshots(url, key) {
  while (!(await hasSnapshots(url, key))) await delay(1_000);
}

/** One for each CVE that EPSS scores, shuffled so that no lookup gains from its neighbour's. */
export function lookupPaths(feeds) {
  const [file] = readdirSync(join(feeds, 'epss'));
  const ids = gunzipSync(readFileSync(join(feeds, 'epss', file)))
    .toString()
    .match(/^CVE-[\d-]+/gm);
  let seed = 1;
  return ids
    .map((id) => [(seed = (seed * 48_271) % 2_147_483_647), `/v1/cve/${id}`])
    .sort(([a], [b]) => a - b)
    .map(([, path]) => path);
}

/** Returns the requests answered a second. */
async function wrk(work, url, paths, keys, { mayRepeat = true } = {}) {
  const file = join(work, 'requests.txt');
  writeFileSync(file, paths.map((path, at) => `${path} ${keys[at % keys.length]}\n`).join(''));
  const options = ['-t1', `-c${CONNECTIONS}`, `-d${SECONDS}s`, '-s', join(HERE, 'requests.lua')];
  const { stdout } = await promisify(execFile)('wrk', [...options, url, '--', file]);
  const { requests, seconds, failed } = JSON.parse(stdout.trim().split('\n').at(-1));
  if (failed > 0) throw new Error(`${failed} requests failed.`);
  if (!mayRepeat && requests > paths.length) throw new Error('The new ids ran out.');
  return requests / seconds;
}

function measure({ work, feeds, roundCount }, env) {
  const keys = issueBenchKeys(env, MANY_KEYS);
  const [key] = keys;
  const paths = lookupPaths(feeds);
  const known = paths.splice(0, KNOWN_IDS);
  return withServer([TRISAGE, 'serve', 'intel-api'], env, async (url) => {
    const get = async (path) =>
      (await fetch(url + path, { headers: { authorization: `Bearer ${key}` } })).text();
    let bytes = 0;
    for (let at = 0; at < known.length; at += CONNECTIONS)
      bytes += Buffer.byteLength((await Promise.all(known.slice(at, at + CONNECTIONS).map(get))).join(''));

    return withServer(
      [join(HERE, 'bare-server.cjs'), Math.round(bytes / KNOWN_IDS)],
      env,
      async (bareUrl) => {
        const share = async (name, load, target) => {
          const rounds = [];
          while (rounds.length < roundCount)
            rounds.push({ bare: await wrk(work, bareUrl, known, [key]), ours: await load() });
          const [bare, ours] = ['bare', 'ours'].map((side) =>
            Math.round(medianOf(rounds.map((round) => round[side]))),
          );
          console.log(`${name}: ${ours} a second, bare ${bare}.`);
          return [
            `${name}, share of bare node:http`,
            medianOf(rounds.map((round) => round.ours / round.bare)),
            'at least',
            target,
          ];
        };
        const askAgain = () => wrk(work, url, known, [key]);
        const againTarget = env.REDIS_URL ? 0.3 : 0.5;
        const early = await share('Repeated lookups after a start', askAgain, againTarget);
        if (await hasSnapshots(url, key)) console.log('The snapshots were built before those rounds ended.');
        await awaitSnapshots(url, key);
        const askNew = () => wrk(work, url, paths.splice(0, NEW_IDS), keys, { mayRepeat: false });
        return [
          early,
          await share('Repeated lookups', askAgain, againTarget),
          await share('First lookups with many keys', askNew, 0.1),
        ];
      },
    );
  });
}

export function benchLookups(setting) {
  return onBothDatabases(setting, async (newDatabase) => measure(setting, await newDatabase('lookups')));
}
