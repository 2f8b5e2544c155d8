import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, createReadStream, rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { ROOT } from '../workspace.mjs';
import { benchEnv } from './setting.mjs';

const SETTLE_MS = 1_500;

/** One upload, until it is stored and scored, to a new server on a copy of a synced embedded database. */
export async function timeUpload(syncedDir, warmUpFile, file) {
  const dataDir = `${syncedDir}-copy`;
  cpSync(syncedDir, dataDir, { recursive: true });
  const server = fork(join(ROOT, 'dist/trisage.js'), ['serve', 'local-app'], {
    env: benchEnv(dataDir),
    execArgv: ['--require', join(ROOT, 'tools/bench/probe.cjs')],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const exited = once(server, 'exit');
  const probe = async () => (server.send('probe'), (await once(server, 'message'))[0]);
  try {
    const [banner] = await Promise.race([once(server.stdout, 'data'), exited]);
    const [url] = /http:\S+/.exec(String(banner));
    // A server reads its search index as it starts, which a list waits for.
    await (await fetch(`${url}/api/cves/recent`)).text();
    await upload(url, warmUpFile);
    await delay(SETTLE_MS);

    const before = await probe();
    const start = performance.now();
    const result = await upload(url, file);
    const seconds = (performance.now() - start) / 1000;
    const { peakBytes, stallMs } = await probe();
    return { seconds, stallMs, extraBytes: peakBytes - before.bytes, result };
  } finally {
    server.kill();
    await exited;
    rmSync(dataDir, { recursive: true });
  }
}

export async function upload(url, file) {
  const sending = request(`${url}/api/scanner/import`, { method: 'POST' });
  createReadStream(file).pipe(sending);
  const [response] = await once(sending, 'response');
  const body = await json(response);
  if (response.statusCode !== 200) throw new Error(body.error);
  return body;
}
