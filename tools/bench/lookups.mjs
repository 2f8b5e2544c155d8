// GET /v1/cve/{id} with key check, limits and usage on, beside a bare node:http server in the same run.
import { execFile, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../workspace.mjs';
import { withProcess, withServer } from './servers.mjs';
import { benchEnv, HERE, medianOf, SHARED, trisage, TRISAGE } from './setting.mjs';

const IDS = 10_000;
const AT_ONCE = 20;
const SECONDS = 3;
const PLENTY = '2000000000';

// Prints both addresses, and stops both servers when its input ends.
const SERVICES = `source .ci/postgres.sh; start_postgres; trap 'kill $!; stop_postgres' EXIT
  port=$(free_port); redis-server --port $port --bind 127.0.0.1 --save '' >/dev/null &
  echo "$TRISAGE_TEST_DATABASE_URL redis://127.0.0.1:$port"; read -r`;

async function measure(work, env, roundCount) {
  const key = trisage(
    env,
    'keys',
    'issue',
    '--email',
    'bench@example.com',
    '--tier',
    'enterprise',
    '--per-minute',
    PLENTY,
    '--per-day',
    PLENTY,
  );
  return withServer([TRISAGE, 'serve', 'intel-api'], env, async (url) => {
    const get = async (path) =>
      (await fetch(url + path, { headers: { authorization: `Bearer ${key}` } })).text();
    // Snapshots are built when the server starts, and would compete with what is measured.
    while (JSON.parse(await get('/v1/bulk/manifest')).datasets.length < 5);
    const paths = [];
    for (let cursor = ''; paths.length < IDS;) {
      const page = JSON.parse(await get(`/v1/cve?limit=1000&min_epss=0${cursor}`));
      paths.push(...page.results.map(({ id }) => `/v1/cve/${id}`));
      cursor = `&cursor=${page.next_cursor}`;
    }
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

export async function benchLookups(work, synced, roundCount) {
  const embedded = await measure(work, benchEnv(synced), roundCount);
  const services = spawn('bash', ['-c', SERVICES], { cwd: ROOT, stdio: ['pipe', 'pipe', 'inherit'] });
  const production = await withProcess(
    services,
    () => services.stdin.end(),
    (printed) => {
      const [DATABASE_URL, REDIS_URL] = printed.split(' ');
      const env = {
        ...benchEnv(join(work, 'production')),
        DATABASE_URL,
        REDIS_URL,
        TRISAGE_SECRET_KEY: 'for the benchmark only',
      };
      trisage(env, 'sync', '--from', join(SHARED, 'feeds'));
      return measure(work, env, roundCount);
    },
  );
  return [
    ['Lookups, embedded, share of bare node:http (median)', embedded, 'at least', 0.5],
    ['Lookups, PostgreSQL and Redis, share of bare node:http (median)', production, 'at least', 0.3],
  ];
}
