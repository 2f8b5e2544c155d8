import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Answer, ApiClient } from './api-client';
import type { TestDatabase } from './test-database';

/** The steps that tests keep taking, whether their server runs in this process or in another. */
export abstract class ServerDriver {
  abstract readonly database: TestDatabase;
  abstract readonly api: ApiClient;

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
}

function bodyOf({ status, body }: Answer): unknown {
  if (status !== 200) throw new Error(`The server answered ${status}: ${JSON.stringify(body)}`);
  return body;
}
