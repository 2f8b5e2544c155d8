import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, request as httpRequest, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Duplex, pipeline } from 'node:stream';
import { eventually } from './eventually';

const LOOPBACK = '127.0.0.1';

/** Whether a proxy can be started here. CI demands it, so that its tests cannot be skipped unnoticed. */
export function hasTinyproxy(): boolean {
  const found = spawnSync('tinyproxy', ['-v']).status === 0;
  if (!found && process.env['TRISAGE_TEST_REQUIRE_TINYPROXY'])
    throw new Error('tinyproxy is required, but is not on the path.');
  return found;
}

/**
 * A real tinyproxy that asks for a password. It hands every request to an upstream of ours, which knows
 * only the names given to `expose`, so no name is looked up and nothing leaves loopback.
 */
export class TestProxy {
  /** What came through, such as `CONNECT feeds.example.test:443`. */
  readonly requests: string[] = [];
  private readonly ports = new Map<string, number>();
  private readonly upstream = createServer((request, response) => this.forward(request, response)).on(
    'connect',
    (request, socket) => this.tunnel(request, socket),
  );
  private port = 0;
  private folder = '';
  private child?: ChildProcess;

  static async start(): Promise<TestProxy> {
    const proxy = new TestProxy();
    await proxy.listen();
    return proxy;
  }

  get url(): string {
    return `http://ann:sesame@${LOOPBACK}:${this.port}`;
  }

  /** Gives a loopback server a name that only this proxy knows, and returns its URL under that name. */
  expose(name: string, loopbackUrl: string): string {
    const url = new URL(loopbackUrl);
    this.ports.set(name, Number(url.port));
    return Object.assign(url, { hostname: name, port: '' }).href;
  }

  async stop(): Promise<void> {
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
    this.upstream.close().closeAllConnections();
    await rm(this.folder, { recursive: true });
  }

  private async listen(): Promise<void> {
    const upstreamPort = await portOf(this.upstream);
    const probe = createServer();
    this.port = await portOf(probe);
    await once(probe.close(), 'close');
    this.folder = await mkdtemp(join(tmpdir(), 'trisage-proxy-'));
    const config = join(this.folder, 'tinyproxy.conf');
    const lines = [
      `Listen ${LOOPBACK}`,
      `Port ${this.port}`,
      'Timeout 60',
      'MaxClients 20',
      'BasicAuth ann sesame',
      'ConnectPort 443',
      `Upstream http ${LOOPBACK}:${upstreamPort}`,
    ];
    await writeFile(config, `${lines.join('\n')}\n`);
    this.child = spawn('tinyproxy', ['-d', '-c', config], { stdio: 'ignore' });
    await eventually(async () => {
      const socket = connect(this.port, LOOPBACK);
      await once(socket, 'connect').finally(() => socket.destroy());
    });
  }

  private forward(request: IncomingMessage, response: ServerResponse): void {
    const { method, headers } = request;
    const { hostname, pathname, search } = new URL(request.url ?? '');
    this.requests.push(`${method} ${hostname}${pathname}`);
    const port = this.ports.get(hostname);
    if (!port) return void response.writeHead(502).end();
    const target = { host: LOOPBACK, port, method, headers, path: pathname + search, agent: false };
    const inner = httpRequest(target, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    request.pipe(inner).on('error', () => response.destroy());
  }

  private tunnel({ url = '' }: IncomingMessage, socket: Duplex): void {
    this.requests.push(`CONNECT ${url}`);
    const port = this.ports.get(url.replace(/:443$/, ''));
    if (!port) return void socket.on('error', () => undefined).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(port, LOOPBACK), socket, () => undefined);
  }
}

async function portOf(server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}
