import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs `use` with the first thing that a process prints, then ends the process. */
export async function withProcess(child, stop, use) {
  const exited = once(child, 'exit');
  try {
    const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
    if (!Buffer.isBuffer(printed)) throw new Error(`${child.spawnargs.join(' ')} did not start.`);
    return await use(String(printed).trim());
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
  return withProcess(
    child,
    () => child.kill(),
    (printed) => use(/http:\S+/.exec(printed)[0]),
  );
}
