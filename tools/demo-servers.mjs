// Runs `trisage demo` on free ports for as long as a script needs it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from './workspace.mjs';

/** Calls `use` with the address of each server, by name. */
export async function withDemo(use) {
  const env = {
    ...process.env,
    TRISAGE_LOCAL_PORT: '0',
    TRISAGE_INTEL_PORT: '0',
    TRISAGE_LOG_LEVEL: 'error',
  };
  const demo = spawn(process.execPath, ['dist/trisage.js', 'demo'], {
    cwd: ROOT,
    env,
    stdio: ['ignore', 'pipe', 2],
  });
  const closed = once(demo, 'close');
  try {
    const urls = await new Promise((resolve, reject) => {
      let printed = '';
      demo.stdout.on('data', (text) => {
        printed += text;
        const found = [...printed.matchAll(/^(\S+) is listening on (\S+) /gm)];
        if (found.length === 2) resolve(Object.fromEntries(found.map(([, name, url]) => [name, url])));
      });
      closed.then(() => reject(new Error('The demo did not start.')), reject);
    });
    return await use(urls);
  } finally {
    demo.kill('SIGINT');
    await closed;
  }
}
