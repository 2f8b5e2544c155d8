import { Injectable } from '@nestjs/common';
import type { CatalogVersion } from '@trisage/server/catalog';
import { Clock, Database } from '@trisage/server/platform';
import { LessThan, type Repository } from 'typeorm';
import { SnapshotEntity } from '../entities';
import type { Dataset } from './datasets';

/** How long a replaced snapshot outlives its last reader's heartbeat. */
const GRACE_MS = 60 * 60_000;
const HEARTBEAT_MS = 60_000;
const CHUNKS_A_DELETE = 16;

export interface Contents {
  id: number;
  rows: number;
  bytes: number;
  sha256: string;
}

export type Snapshot = SnapshotEntity & Contents;

/** Snapshots in the database, where every replica has them. No statement here runs long. */
@Injectable()
export class SnapshotStore {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  current(): Promise<Snapshot[]> {
    return this.snapshots.findBy({ state: 'current' }) as Promise<Snapshot[]>;
  }

  async draft(dataset: Dataset, version: string, { day, syncedAt }: CatalogVersion): Promise<number> {
    const draft = { dataset, version, syncedAt, asOf: day, generatedAt: this.clock.timestamp() };
    return (await this.database.transaction((sql) => sql.repository(SnapshotEntity).save(draft))).id;
  }

  async append(id: number, firstByte: number, data: Buffer): Promise<void> {
    await this.database.query('INSERT INTO bulk_chunk VALUES ($1, $2, $3)', [id, firstByte, data]);
  }

  publish(drafts: readonly Contents[]): Promise<void> {
    return this.database.transaction(async (sql) => {
      const snapshots = sql.repository(SnapshotEntity);
      for (const { id, ...contents } of drafts) {
        const { dataset } = await snapshots.findOneByOrFail({ id });
        await snapshots.update(
          { dataset, state: 'current' },
          { state: 'replaced', usedAt: this.clock.timestamp() },
        );
        await snapshots.update(id, { ...contents, state: 'current' });
      }
    });
  }

  /** Both ends are included. */
  async *read(id: number, start: number, end: number): AsyncGenerator<Buffer> {
    let heartbeatAt = performance.now();
    for (let offset = start; offset <= end;) {
      if (performance.now() - heartbeatAt > HEARTBEAT_MS) {
        heartbeatAt = performance.now();
        await this.snapshots.update(id, { usedAt: this.clock.timestamp() });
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

  /** A draft counts too: for whoever holds the builders' lock, it is an abandoned one. */
  async unused(): Promise<number[]> {
    const expired = { state: 'replaced' as const, usedAt: LessThan(this.clock.timestamp(-GRACE_MS)) };
    return (await this.snapshots.findBy([{ state: 'draft' }, expired])).map(({ id }) => id);
  }

  async delete(id: number, signal: AbortSignal): Promise<void> {
    while (await this.deleteSomeChunks(id)) signal.throwIfAborted();
    await this.snapshots.delete(id);
  }

  private get snapshots(): Repository<SnapshotEntity> {
    return this.database.repository(SnapshotEntity);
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
