import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Answer, ApiClient } from './api-client';
import { kevCatalog, kevEntry } from './feeds';
import { runTrisage, type Servers, serveTrisage } from './run-trisage';
import { type TestDatabase, testDatabase } from './test-database';

/** A running local-app on a database of its own, with the steps that its tests keep taking. */
export class LocalAppDriver {
  private readonly kev = new Map<string, string>();

  private constructor(
    readonly database: TestDatabase,
    private servers: Servers,
  ) {}

  static async start(settings: Record<string, string> = {}): Promise<LocalAppDriver> {
    const database = await testDatabase();
    Object.assign(database.env, settings);
    return new LocalAppDriver(database, await serveTrisage(database.env, ['serve', 'local-app']));
  }

  get api(): ApiClient {
    return this.servers.local;
  }

  /** These three give the body, and fail on any status but 200. */
  async get(path: string): Promise<unknown> {
    return bodyOf(await this.api.get(path));
  }

  async post(path: string, json?: unknown): Promise<unknown> {
    return bodyOf(await this.api.post(path, json));
  }

  async import(content: string | Buffer, options: Record<string, string> = {}): Promise<unknown> {
    return bodyOf(await this.api.upload('/api/scanner/import', 'scan', content, options));
  }

  /** An asset's findings in every state, highest first. */
  async findings(asset: string): Promise<unknown[]> {
    const query = `asset=${encodeURIComponent(asset)}&state=all&informational=0`;
    return ((await this.get(`/api/findings?${query}`)) as { findings: unknown[] }).findings;
  }

  async assets(nameOrAddress: string): Promise<unknown[]> {
    return (
      (await this.get(`/api/assets?state=all&q=${encodeURIComponent(nameOrAddress)}`)) as {
        assets: unknown[];
      }
    ).assets;
  }

  /** Writes a file into the test's own folder, and returns its path. */
  async file(content: string | Buffer, name: string = randomUUID()): Promise<string> {
    const path = join(this.database.dataDir, name);
    await writeFile(path, content);
    return path;
  }

  /** By `trisage sync`, as another process would. */
  async addToKev(id: string, dateAdded = new Date().toISOString().slice(0, 10)): Promise<void> {
    this.kev.set(id, dateAdded);
    const entries = [...this.kev].map(([listed, day]) => kevEntry({ id: listed, dateAdded: day }));
    const path = await this.file(JSON.stringify(kevCatalog(entries, new Date().toISOString().slice(0, 10))));
    const { code, stderr } = await runTrisage(['sync', '--from', path], this.database.env);
    if (code !== 0) throw new Error(stderr);
  }

  async restart(signal: NodeJS.Signals): Promise<void> {
    await this.servers.stop(signal);
    this.servers = await serveTrisage(this.database.env, ['serve', 'local-app']);
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await this.servers.stop(signal);
    await this.database.drop();
  }
}

function bodyOf({ status, body }: Answer): unknown {
  if (status !== 200) throw new Error(`The server answered ${status}: ${JSON.stringify(body)}`);
  return body;
}

/** A time some whole days from a fixed moment of this test run, to the second. */
export function daysAgo(days: number): string {
  return new Date(RUN_STARTED - days * 86_400_000).toISOString();
}

const RUN_STARTED = Math.floor(Date.now() / 1000) * 1000;
