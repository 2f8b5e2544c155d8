import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CLOSING, readFrames, writeFrame } from './frames';
import { endsOutsideTransaction, type Session } from './session';

const ADDRESS_FILE = 'owner.address';
const LONGEST_SOCKET_PATH = 100;
/** A command suspended in mid-transaction must not hold up the server for good. */
const IDLE_IN_TRANSACTION_MS = 30_000;
const CLOSE_TIMEOUT_MS = 5_000;

export function readOwnerAddress(directory: string): Promise<string | null> {
  return readFile(join(directory, ADDRESS_FILE), 'utf8').catch(() => null);
}

/** The private socket through which other processes use the owner's database. */
export class SocketServer {
  private readonly clients = new Set<Socket>();
  private readonly server: Server;

  private constructor(
    private readonly directory: string,
    private readonly address: string,
    newSession: () => Session,
  ) {
    this.server = createServer((socket) => this.accept(socket, newSession()));
  }

  static async open(directory: string, newSession: () => Session): Promise<SocketServer> {
    const listener = new SocketServer(directory, await freeAddress(directory), newSession);
    await once(listener.server.listen(listener.address), 'listening');
    await writeFile(join(directory, ADDRESS_FILE), listener.address, { mode: 0o600 });
    return listener;
  }

  /** To be called once the engine has stopped. */
  async close(): Promise<void> {
    await rm(join(this.directory, ADDRESS_FILE), { force: true });
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const client of this.clients) {
      writeFrame(client, CLOSING);
      client.setTimeout(CLOSE_TIMEOUT_MS).end();
    }
    await closed;
    const folder = dirname(this.address);
    if (process.platform !== 'win32' && folder !== this.directory)
      await rm(folder, { recursive: true, force: true });
  }

  private accept(client: Socket, session: Session): void {
    this.clients.add(client);
    const drop = (): void => void client.destroy();
    client.on('error', drop).on('timeout', drop);
    client.once('close', () => {
      this.clients.delete(client);
      void session.close();
    });
    readFrames(client, (request) => {
      if (client.writableEnded) return;
      client.setTimeout(0);
      session.exchange(request).then((reply) => {
        if (!reply) return;
        writeFrame(client, reply);
        if (!endsOutsideTransaction(reply)) client.setTimeout(IDLE_IN_TRANSACTION_MS);
      }, drop);
    });
  }
}

async function freeAddress(directory: string): Promise<string> {
  if (process.platform === 'win32') return `\\\\.\\pipe\\trisage-${randomUUID()}`;
  const path = join(directory, 'owner.sock');
  if (Buffer.byteLength(path) > LONGEST_SOCKET_PATH) {
    return join(await mkdtemp(join(tmpdir(), 'trisage-')), 'owner.sock');
  }
  await rm(path, { force: true });
  return path;
}
