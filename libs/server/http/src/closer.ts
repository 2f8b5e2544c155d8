import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Socket } from 'node:net';

const DRAIN_MS = 20_000;

/** Makes the function that stops a server, giving the requests in progress some time to finish. */
export function closerOf(app: NestFastifyApplication): () => Promise<void> {
  const server = app.getHttpServer();
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) =>
    sockets.add(socket.once('close', () => sockets.delete(socket))),
  );
  return async () => {
    // Browsers open connections ahead of need, and Node counts those as busy.
    const dropUnused = setInterval(
      () => sockets.forEach((socket) => socket.bytesRead === 0 && socket.destroy()),
      100,
    );
    const forceClose = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await app.close().finally(() => [dropUnused, forceClose].forEach(clearTimeout));
  };
}
