// GET /v1/cve/{id} with key check, limits and usage on, beside a bare node:http server in the same run.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { withProductionEnv, withServer } from './servers.mjs';
import { benchEnv, HERE, medianOf, trisage, TRISAGE } from './setting.mjs';

const IDS = 10_000;
const AT_ONCE = 20;
const SECONDS = 3;
const PLENTY = '2000000000';

export function issueBenchKey(env) {
  const limits = ['--tier', 'enterprise', '--per-minute', PLENTY, '--per-day', PLENTY];
  return trisage(env, 'keys', 'issue', '--email', 'bench@example.com', ...limits);
}

/** Snapshots are built when the server starts, the bundle last, and would compete with what is measured. */
export async function awaitSnapshots(url, key) {
  const request = { method: 'HEAD', headers: { authorization: `Bearer ${key}` } };
  while (!(await fetch(`${url}/v1/bundle`, request)).ok) await delay(1_000);
}

export async function lookupPaths(get) {
  const paths = [];
  for (let cursor = ''; paths.length < IDS;) {
    const page = JSON.parse(await get(`/v1/cve?limit=1000&min_epss=0${cursor}`));
    paths.push(...page.results.map(({ id }) => `/v1/cve/${id}`));
    cursor = `&cursor=${page.next_cursor}`;
  }
  return paths;
}

async function measure(work, env, roundCount) {
  const key = issueBenchKey(env);
  return withServer([TRISAGE, 'serve', 'intel-api'], env, async (url) => {
    const get = async (path) =>
      (await fetch(url + path, { headers: { authorization: `Bearer ${key}` } })).text();
    await awaitSnapshots(url, key);
    const paths = await lookupPaths(get);
    const pathsFile = join(work, 'paths.json');
    writeFileSync(pathsFile, JSON.stringify(paths));

    const start = performance.now();
    let bytes = 0;
    for (let at = 0; at < paths.length; at += AT_ONCE) {
      for (const body of await Promise.all(paths.slice(at, at + AT_ONCE).map(get)))
        bytes += Buffer.byteLength(body);
    }
    const firstPerSecond = Math.round((IDS * 1000) / (performance.now() - start));
    const load = async (target) =>
      JSON.parse(
        (
          await promisify(execFile)(process.execPath, [
            join(HERE, 'load.cjs'),
            target,
            key,
            pathsFile,
            SECONDS,
          ])
        ).stdout,
      ).perSecond;

    return withServer([join(HERE, 'bare-server.cjs'), Math.round(bytes / IDS)], env, async (bareUrl) => {
      const rounds = [];
      while (rounds.length < roundCount) rounds.push({ bare: await load(bareUrl), ours: await load(url) });
      const [bare, ours] = ['bare', 'ours'].map((side) =>
        Math.round(medianOf(rounds.map((round) => round[side]))),
      );
      console.log(
        `${env.REDIS_URL ? 'PostgreSQL and Redis' : 'Embedded'}: ${ours} lookups a second, bare ${bare}; ${firstPerSecond} for ids not asked for before.`,
      );
      return medianOf(rounds.map((round) => round.ours / round.bare));
    });
  });
}

export async function benchLookups({ work, feeds, synced, roundCount }) {
  const embedded = await measure(work, benchEnv(synced), roundCount);
  const production = await withProductionEnv(work, (env) => {
    trisage(env, 'sync', '--from', feeds);
    return measure(work, env, roundCount);
  });
  return [
    ['Lookups, embedded, share of bare node:http (median)', embedded, 'at least', 0.5],
    ['Lookups, PostgreSQL and Redis, share of bare node:http (median)', production, 'at least', 0.3],
  ];
}
