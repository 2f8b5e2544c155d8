import { Injectable } from '@nestjs/common';
import type { Day } from '@trisage/cve-model';
import type { Edition } from '@trisage/server/catalog';
import { Clock, Database, queryOne } from '@trisage/server/platform';
import type { Dataset } from './datasets';

/** How long a replaced snapshot outlives its last reader's sign of life. */
const GRACE_MS = 60 * 60_000;
const SIGN_OF_LIFE_MS = 60_000;
const CHUNKS_A_DELETE = 16;

export interface Contents {
  id: number;
  rows: number;
  bytes: number;
  sha256: string;
}

export interface Snapshot extends Contents {
  dataset: Dataset;
  version: string;
  syncedAt: string | null;
  asOf: Day;
  generatedAt: string;
}

/** Snapshots in the database, where every replica has them. No statement here runs long. */
@Injectable()
export class SnapshotStore {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  current(): Promise<Snapshot[]> {
    return this.database.query(
      `SELECT id, dataset, version, synced_at AS "syncedAt", as_of AS "asOf", generated_at AS "generatedAt",
         row_count AS rows, bytes, sha256 FROM bulk_snapshot WHERE state = 'current'`,
    );
  }

  async draft(dataset: Dataset, version: string, { day, syncedAt }: Edition): Promise<number> {
    const { id } = await queryOne<{ id: number }>(
      this.database,
      `INSERT INTO bulk_snapshot (dataset, version, synced_at, as_of, generated_at)
       VALUES ($1, $2, $3, $4, $5) RETURNING id`,
      [dataset, version, syncedAt, day, this.clock.now()],
    );
    return id;
  }

  async append(id: number, firstByte: number, data: Buffer): Promise<void> {
    await this.database.query('INSERT INTO bulk_chunk VALUES ($1, $2, $3)', [id, firstByte, data]);
  }

  publish(drafts: readonly Contents[]): Promise<void> {
    return this.database.transaction(async (sql) => {
      for (const { id, rows, bytes, sha256 } of drafts) {
        await sql.query(
          `UPDATE bulk_snapshot SET state = 'replaced', used_at = $2
           WHERE state = 'current' AND dataset = (SELECT dataset FROM bulk_snapshot WHERE id = $1)`,
          [id, this.clock.now()],
        );
        await sql.query(
          `UPDATE bulk_snapshot SET state = 'current', row_count = $2, bytes = $3, sha256 = $4 WHERE id = $1`,
          [id, rows, bytes, sha256],
        );
      }
    });
  }

  /** Both ends are included. */
  async *read(id: number, start: number, end: number): AsyncGenerator<Buffer> {
    let signedAt = performance.now();
    for (let offset = start; offset <= end;) {
      if (performance.now() - signedAt > SIGN_OF_LIFE_MS) {
        signedAt = performance.now();
        await this.database.query('UPDATE bulk_snapshot SET used_at = $2 WHERE id = $1', [
          id,
          this.clock.now(),
        ]);
      }
      const [chunk] = await this.database.query<{ firstByte: number; data: Buffer }>(
        `SELECT first_byte AS "firstByte", data FROM bulk_chunk
         WHERE snapshot_id = $1 AND first_byte <= $2 ORDER BY first_byte DESC LIMIT 1`,
        [id, offset],
      );
      const part = chunk?.data.subarray(offset - chunk.firstByte, end + 1 - chunk.firstByte);
      if (!part?.length) throw new Error('The snapshot was pruned while its download stood still.');
      offset += part.length;
      yield part;
    }
  }

  /** The caller holds the builders' lock, so any draft was abandoned. */
  async sweep(signal: AbortSignal): Promise<void> {
    const unwanted = await this.database.query<{ id: number }>(
      `SELECT id FROM bulk_snapshot WHERE state = 'draft' OR (state = 'replaced' AND used_at < $1)`,
      [new Date(this.clock.now().getTime() - GRACE_MS)],
    );
    for (const { id } of unwanted) {
      while (await this.deleteSomeChunks(id)) signal.throwIfAborted();
      await this.database.query('DELETE FROM bulk_snapshot WHERE id = $1', [id]);
    }
  }

  private async deleteSomeChunks(id: number): Promise<boolean> {
    const deleted = await this.database.query(
      `DELETE FROM bulk_chunk WHERE snapshot_id = $1 AND first_byte IN (
         SELECT first_byte FROM bulk_chunk WHERE snapshot_id = $1 LIMIT ${CHUNKS_A_DELETE}) RETURNING first_byte`,
      [id],
    );
    return deleted.length > 0;
  }
}
