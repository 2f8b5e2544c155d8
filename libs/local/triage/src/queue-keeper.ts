import { Injectable, type OnModuleInit } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import { SYSTEM } from '@trisage/local/admin';
import { Rescorer } from '@trisage/local/findings';
import { Platform } from '@trisage/server/platform';
import { isDeepStrictEqual } from 'node:util';
import { stateAfter, withHandling, withStanding } from './item-changes';
import { logEvents, QUEUE_LOCK, selectItems, type StoredItem, updateItems } from './items.table';
import { CVES_PER_STEP, Standings, UNKNOWN_STANDING } from './standings';

interface Lag {
  seen: number;
  generation: number;
  revision: number;
  isCatalogNew: boolean;
}

/** Keeps the items in step with their findings, whichever process changed those. */
@Injectable()
export class QueueKeeper implements OnModuleInit {
  constructor(
    private readonly platform: Platform,
    private readonly rescorer: Rescorer,
    private readonly standings: Standings,
  ) {}

  onModuleInit(): void {
    this.rescorer.follow(async () => {
      if (await this.lag()) await this.platform.database.withLock(QUEUE_LOCK, () => this.catchUp());
    });
  }

  /** The caller holds the queue's lock. */
  async catchUp(): Promise<void> {
    const { database, stopping } = this.platform;
    const lag = await this.lag();
    if (!lag) return;
    const behind = await selectItems(
      database,
      `WHERE (findings = 0 AND $2) OR cve_id IN (SELECT subject FROM finding_tally WHERE measure = 'cve' AND generation > $1)
       ORDER BY id`,
      [lag.seen, lag.isCatalogNew],
    );
    for (const items of inBatches(behind, CVES_PER_STEP)) {
      stopping.throwIfAborted();
      await this.refresh(items);
    }
    await database.query('UPDATE triage_queue SET generation = $1, catalog_revision = $2', [
      lag.generation,
      lag.revision,
    ]);
  }

  private async lag(): Promise<Lag | undefined> {
    const [lag] = await this.platform.database.query<Lag>(
      `SELECT q.generation AS seen, l.generation, c.revision, c.revision <> q.catalog_revision AS "isCatalogNew"
       FROM triage_queue q, ledger l, catalog c WHERE l.generation <> q.generation OR c.revision <> q.catalog_revision`,
    );
    return lag;
  }

  private async refresh(items: readonly StoredItem[]): Promise<void> {
    const { database, clock } = this.platform;
    const standings = await this.standings.of(items.map(({ cveId }) => cveId));
    const now = clock.now().toISOString();
    const changes = items.flatMap((held) => {
      const standing = standings.get(held.cveId) ?? UNKNOWN_STANDING;
      const change = withHandling(
        withStanding(held, standing),
        { state: stateAfter(held, standing) },
        SYSTEM.name,
        now,
      );
      return isDeepStrictEqual(change.item, held) ? [] : [change];
    });
    if (changes.length === 0) return;
    await database.transaction(async (sql) => {
      await updateItems(
        sql,
        changes.map(({ item }) => item),
      );
      await logEvents(
        sql,
        changes.flatMap(({ events }) => events),
      );
    });
  }
}
