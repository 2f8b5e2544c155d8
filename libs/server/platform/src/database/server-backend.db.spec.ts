import { ON_POSTGRES, privateCa, testDatabase } from '@trisage/testing';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { TLSSocket } from 'node:tls';
import { createLog } from '../log';
import { Database } from './database';
import { ServerBackend } from './server-backend';

it("names the cure when it does not trust the server's certificate", async () => {
  // PostgreSQL answers a request for TLS with one letter, and then starts the handshake.
  const server = createServer((socket) =>
    socket.once('data', () => {
      socket.write('S');
      new TLSSocket(socket, { isServer: true, ...privateCa().server }).on('error', () => socket.destroy());
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const databaseUrl = `postgres://127.0.0.1:${server.address().port}/trisage?sslmode=verify-full`;
  await expect(
    Database.open({ databaseUrl }, createLog('silent')).finally(() => server.close()),
  ).rejects.toThrow(/certificate.*sslrootcert=FILE.*no-verify/);
});

(ON_POSTGRES ? it : it.skip)("has both ends of a lock's connection probe each other soon", async () => {
  const place = await testDatabase();
  const backend = new ServerBackend(place.env.DATABASE_URL);
  try {
    await (await backend.lock('probed')).release();
    expect((await backend.locks.query('SHOW tcp_keepalives_idle')).rows).toEqual([
      { tcp_keepalives_idle: '10' },
    ]);
    expect(backend.locks.options.keepAliveInitialDelayMillis).toBe(10_000);
  } finally {
    await backend.close();
    await place.drop();
  }
});
