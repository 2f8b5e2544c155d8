import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** Whether a Redis can be started here. CI demands it, so that its tests cannot be skipped unnoticed. */
export function hasRedis(): boolean {
  const found = spawnSync('redis-server', ['--version']).status === 0;
  if (!found && process.env['TRISAGE_TEST_REQUIRE_REDIS'])
    throw new Error('redis-server is required, but is not on the path.');
  return found;
}

/** A real Redis of a test's own, which it may stop and start again. */
export class TestRedis {
  private server: ChildProcess | null = null;

  private constructor(private readonly port: number) {}

  static async start(): Promise<TestRedis> {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const redis = new TestRedis((probe.address() as AddressInfo).port);
    await once(probe.close(), 'close');
    await redis.resume();
    return redis;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  resume(): Promise<void> {
    const server = spawn('redis-server', ['--port', String(this.port), '--bind', '127.0.0.1', '--save', '']);
    this.server = server;
    return new Promise((resolve, reject) => {
      server.stdout.on('data', (text: Buffer) => text.includes('Ready to accept') && resolve());
      server.once('exit', () => reject(new Error('Redis did not start.')));
    });
  }

  async stop(): Promise<void> {
    const { server } = this;
    this.server = null;
    if (server?.kill('SIGKILL')) await once(server, 'exit');
  }
}
