import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { CLOSING, readFrames, writeFrame } from './frames';
import { readOwnerAddress } from './socket-server';
import type { Session } from './session';

/** A session on a database that another process owns. */
export class ClientSession implements Session {
  private waiting: { resolve(reply: Buffer | null): void; reject(error: Error): void } | null = null;

  private constructor(private readonly socket: Socket) {
    readFrames(socket, (reply) => {
      const isClosing = reply.equals(CLOSING);
      this.waiting?.resolve(isClosing ? null : reply);
      if (isClosing) socket.destroy();
    });
    socket.on('error', (error: NodeJS.ErrnoException) => {
      // A request that could not be written was not run.
      if (error.code === 'EPIPE') this.waiting?.resolve(null);
    });
    socket.on('close', () =>
      this.waiting?.reject(new Error('The process that held the embedded database ended in mid-query.')),
    );
  }

  /** Null while the owner is not listening: it is still starting, or just leaving. */
  static async open(directory: string): Promise<ClientSession | null> {
    const address = await readOwnerAddress(directory);
    if (!address) return null;
    const socket = connect(address);
    return once(socket, 'connect').then(
      () => new ClientSession(socket),
      () => null,
    );
  }

  async exchange(request: Buffer): Promise<Buffer | null> {
    if (!this.socket.writable) return null;
    writeFrame(this.socket, request);
    return new Promise((resolve, reject) => (this.waiting = { resolve, reject }));
  }

  async close(): Promise<void> {
    this.socket.destroy();
  }
}
