import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import { CveList } from '@trisage/local/cves';
import { Estate, type EstateReader } from '@trisage/local/estate';
import { SYSTEM } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { Platform, queryOne } from '@trisage/server/platform';
import { CVES_PER_STEP, Exposures, UNKNOWN_EXPOSURE } from './exposures';
import { stateAfter, withExposure, withHandling } from './item-changes';
import { logEvents, QUEUE_LOCK, selectItems, type StoredItem, updateItems } from './items.table';

interface Lag {
  seen: number;
  generation: number;
  revision: number;
  isCatalogNew: boolean;
}

/** Keeps the items in step with their findings, whichever process changed those. */
@Injectable()
export class QueueUpdater {
  readonly exposures: Exposures;
  private readonly reader: EstateReader;

  constructor(
    private readonly platform: Platform,
    private readonly estate: Estate,
    private readonly catalog: OverlaidCatalog,
    cves: CveList,
  ) {
    this.reader = estate.follow(SYSTEM.scope, async () => {
      if (await this.lag()) await platform.database.withLock(QUEUE_LOCK, () => this.catchUp());
    });
    this.exposures = new Exposures(this.reader, estate.intel, cves, platform.clock);
  }

  /** The caller holds the queue's lock. */
  async catchUp(): Promise<void> {
    const { database, stopping } = this.platform;
    const lag = await this.lag();
    if (!lag) return;
    const behind = await selectItems(
      database,
      'WHERE (findings = 0 AND $2) OR cve_id = ANY($1) ORDER BY id',
      [await this.reader.cves.changedSince(lag.seen), lag.isCatalogNew],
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
    const seen = await queryOne<{ generation: number; revision: number }>(
      this.platform.database,
      'SELECT generation, catalog_revision AS revision FROM triage_queue',
    );
    const [generation, revision] = [await this.estate.events.generation(), await this.catalog.revision()];
    const isCatalogNew = revision !== seen.revision;
    return isCatalogNew || generation !== seen.generation
      ? { seen: seen.generation, generation, revision, isCatalogNew }
      : undefined;
  }

  private async refresh(items: readonly StoredItem[]): Promise<void> {
    const { database, clock } = this.platform;
    const exposures = await this.exposures.of(items.map(({ cveId }) => cveId));
    const now = clock.now().toISOString();
    const changes = items.flatMap((held) => {
      const exposure = exposures.get(held.cveId) ?? UNKNOWN_EXPOSURE;
      const change = withHandling(
        withExposure(held, exposure),
        { state: stateAfter(held, exposure) },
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
