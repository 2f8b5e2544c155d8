import { createHash } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Contents, SnapshotStore } from './snapshot-store';

const CHUNK_BYTES = 256 * 1024;

/** Fills one draft with gzipped NDJSON. Compression runs off the event loop. */
export class SnapshotWriter {
  private readonly gzip = createGzip();
  private readonly digest = createHash('sha256');
  private readonly pending: Buffer[] = [];
  private rows = 0;
  private bytes = 0;

  constructor(
    private readonly store: SnapshotStore,
    private readonly id: number,
  ) {
    // An error also reaches whichever of `write` and `finish` is waiting.
    this.gzip.on('data', (data: Buffer) => this.pending.push(data)).on('error', () => undefined);
  }

  /** A text is taken to be JSON already. */
  async write(rows: readonly (object | string)[]): Promise<void> {
    const lines = rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');
    this.rows += rows.length;
    await new Promise<void>((resolve, reject) => {
      this.gzip.write(lines, (error) => (error ? reject(error) : resolve()));
    });
    if (this.pending.reduce((sum, { length }) => sum + length, 0) >= CHUNK_BYTES) await this.storePending();
  }

  async finish(): Promise<Contents> {
    await finished(this.gzip.end());
    await this.storePending();
    return { id: this.id, rows: this.rows, bytes: this.bytes, sha256: this.digest.digest('hex') };
  }

  close(): void {
    this.gzip.destroy();
  }

  private async storePending(): Promise<void> {
    const chunk = Buffer.concat(this.pending.splice(0));
    await this.store.append(this.id, this.bytes, chunk);
    this.digest.update(chunk);
    this.bytes += chunk.length;
  }
}
