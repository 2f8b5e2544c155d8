// A local-app under measurement, and timed calls to it.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { HERE, TRISAGE } from './setting.mjs';

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

export async function upload(url, file) {
  const sending = request(`${url}/api/scanner/import`, { method: 'POST' });
  createReadStream(file).pipe(sending);
  const [response] = await once(sending, 'response');
  const body = await json(response);
  if (response.statusCode !== 200) throw new Error(body.error);
  return body;
}

/** `probe` gives the server's resident size and CPU time, and its peak and the longest stall since the probe before. */
export async function withLocalApp(env, use) {
  const server = fork(TRISAGE, ['serve', 'local-app'], {
    env,
    execArgv: ['--require', join(HERE, 'probe.cjs'), ...process.execArgv],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const exited = once(server, 'exit');
  try {
    const [banner] = await Promise.race([once(server.stdout, 'data'), exited]);
    const [url] = /http:\S+/.exec(String(banner));
    const callWith =
      (token) =>
      async (path, body, method = body ? 'POST' : 'GET') => {
        const headers = {
          ...(body && { 'content-type': 'application/json' }),
          ...(token && { 'x-access-token': token }),
        };
        const response = await fetch(`${url}/api/${path}`, {
          method,
          headers,
          body: body && JSON.stringify(body),
        });
        if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
        return response.headers.get('content-type').includes('json')
          ? response.json()
          : response.arrayBuffer();
      };
    const call = callWith(undefined);
    const probe = async () => (server.send('probe'), (await once(server, 'message'))[0]);
    // A server reads its search index as it starts, which a list waits for.
    await call('cves/recent');
    return await use({ env, call, callWith, probe, upload: (file) => upload(url, file) });
  } finally {
    server.kill();
    await exited;
  }
}

/** Until the server has done what follows a change, such as re-scoring. */
export async function untilIdle({ call }) {
  do await call('findings?limit=1');
  while (
    (await call('progress')).tasks.length > 0 &&
    (await new Promise((wake) => setTimeout(wake, 100, true)))
  );
}
