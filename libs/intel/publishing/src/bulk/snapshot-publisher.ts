import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type Edition, SettledCatalog } from '@trisage/server/catalog';
import { Follower, notFound, Platform } from '@trisage/server/platform';
import { type Dataset, type DatasetGroup, DATASETS, Datasets } from './datasets';
import { type Contents, type Snapshot, SnapshotStore } from './snapshot-store';
import { SnapshotWriter } from './snapshot-writer';

/** Changes made between syncs, such as one fetched CVE, are gathered for this long. */
const SMALL_CHANGES_WAIT_MS = 60 * 60_000;

/** Makes new snapshots after each sync that changed their data, in one replica. */
@Injectable()
export class SnapshotPublisher implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly follower: Follower;

  constructor(
    private readonly platform: Platform,
    private readonly settled: SettledCatalog,
    private readonly datasets: Datasets,
    private readonly store: SnapshotStore,
  ) {
    this.follower = new Follower(platform, 'A bulk snapshot could not be published', (signal) =>
      this.publishIfBehind(signal),
    );
  }

  onApplicationBootstrap(): void {
    this.follower.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.follower.stop();
  }

  async newest(): Promise<Snapshot[]> {
    await this.follower.catchUpBriefly();
    const snapshots = await this.store.current();
    return DATASETS.flatMap((name) => snapshots.filter(({ dataset }) => dataset === name));
  }

  async newestOf(name: Dataset): Promise<Snapshot> {
    await this.follower.catchUpBriefly();
    const snapshot = (await this.store.current()).find(({ dataset }) => dataset === name);
    if (snapshot) return snapshot;
    throw notFound(`There is no snapshot of ${name} yet. It is made when the first sync has finished.`);
  }

  private async publishIfBehind(signal: AbortSignal): Promise<void> {
    const lock = await this.platform.database.tryLock('bulk-snapshots');
    if (!lock) return;
    try {
      await this.store.sweep(signal);
      for (const group of this.datasets.groups) {
        if (!(await this.isDue(group))) continue;
        // A build is too long to keep syncs waiting. What one changes meanwhile is in the `since` pages.
        const edition = await this.settled.hold((settled) => settled);
        if (edition) await this.build(group, edition, AbortSignal.any([signal, lock.lost ?? signal]));
      }
    } finally {
      await lock.release();
    }
  }

  private async isDue(group: DatasetGroup): Promise<boolean> {
    const edition = await this.settled.edition();
    if (!edition) return false;
    const held = (await this.store.current()).find(({ dataset }) => group.names.includes(dataset));
    if (!held) return true;
    if (held.version === group.versionOf(edition)) return false;
    const age = this.platform.clock.now().getTime() - Date.parse(held.generatedAt);
    return held.syncedAt !== edition.syncedAt || age > SMALL_CHANGES_WAIT_MS;
  }

  private async build(group: DatasetGroup, edition: Edition, signal: AbortSignal): Promise<void> {
    const { store } = this;
    const writers = new Map<Dataset, SnapshotWriter>();
    try {
      for (const name of group.names)
        writers.set(
          name,
          new SnapshotWriter(store, await store.draft(name, group.versionOf(edition), edition)),
        );
      for await (const [name, rows] of group.batches()) {
        signal.throwIfAborted();
        await writers.get(name)?.write(rows);
      }
      const drafts: Contents[] = [];
      for (const writer of writers.values()) drafts.push(await writer.finish());
      await store.publish(drafts);
    } finally {
      for (const writer of writers.values()) writer.close();
    }
  }
}
