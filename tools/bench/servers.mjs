import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from '../workspace.mjs';
import { benchEnv } from './setting.mjs';

// Prints both addresses, and stops both servers when its input ends.
const SERVICES = `source .ci/postgres.sh; start_postgres; trap 'kill $!; stop_postgres' EXIT
  port=$(free_port); redis-server --port $port --bind 127.0.0.1 --save '' >/dev/null &
  echo "$TRISAGE_TEST_DATABASE_URL redis://127.0.0.1:$port"; read -r`;

/** Runs `use` with what a process has printed, once that is a number of lines, then ends the process. */
async function withProcess(child, lines, stop, use) {
  const exited = once(child, 'exit');
  try {
    let printed = '';
    const started = new Promise((resolve) =>
      child.stdout.on('data', (chunk) => (printed += chunk).split('\n').length > lines && resolve(true)),
    );
    if ((await Promise.race([started, exited])) !== true)
      throw new Error(`${child.spawnargs.join(' ')} did not start.`);
    return await use(printed.trim());
  } finally {
    stop(child);
    await exited;
  }
}

/** It logs every request, as by default, and the log is thrown away. */
export function withServer(args, env, use) {
  const child = spawn(process.execPath, args, {
    env: { ...env, TRISAGE_LOG_LEVEL: 'info' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const urlsIn = (printed) => [...printed.matchAll(/http:\/\/[\d.]+:\d+/g)].map(([url]) => url);
  return withProcess(
    child,
    args.at(-1) === 'serve' ? 2 : 1,
    () => child.kill(),
    (printed) => use(...new Set(urlsIn(printed))),
  );
}

/** Runs `use` with the settings for a new PostgreSQL and a new Redis. */
export function withProductionEnv(work, use) {
  const services = spawn('bash', ['-c', SERVICES], { cwd: ROOT, stdio: ['pipe', 'pipe', 'inherit'] });
  return withProcess(
    services,
    1,
    () => services.stdin.end(),
    (printed) => {
      const [DATABASE_URL, REDIS_URL] = printed.split(' ');
      return use({
        ...benchEnv(join(work, 'production')),
        DATABASE_URL,
        REDIS_URL,
        TRISAGE_SECRET_KEY: 'for the benchmark only',
      });
    },
  );
}
