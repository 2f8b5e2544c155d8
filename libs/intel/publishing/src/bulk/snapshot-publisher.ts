import { Injectable } from '@nestjs/common';
import { type CatalogVersion, StableCatalog } from '@trisage/server/catalog';
import { Follower, GivingWay, notFound, Platform } from '@trisage/server/platform';
import { type Dataset, type DatasetGroup, Datasets, DATASETS } from './datasets';
import { type Contents, type Snapshot, SnapshotStore } from './snapshot-store';
import { SnapshotWriter } from './snapshot-writer';

/** Changes made between syncs, such as one fetched CVE, are gathered for this long. */
const SMALL_CHANGES_WAIT_MS = 60 * 60_000;

type Lag = { due: DatasetGroup[]; unused: number[] };

/** Makes new snapshots after each sync that changed their data, in one replica. */
@Injectable()
export class SnapshotPublisher extends Follower<Lag> {
  constructor(
    platform: Platform,
    private readonly stable: StableCatalog,
    private readonly datasets: Datasets,
    private readonly store: SnapshotStore,
  ) {
    super(platform, {
      failure: 'A bulk snapshot could not be published',
      lock: 'bulk-snapshots',
      skipIfLocked: true,
    });
  }

  async newest(names: readonly Dataset[] = DATASETS): Promise<Snapshot[]> {
    await this.whenCurrent();
    const snapshots = await this.store.current();
    return names.flatMap((name) => snapshots.filter(({ dataset }) => dataset === name));
  }

  async newestOf(name: Dataset): Promise<Snapshot> {
    const [snapshot] = await this.newest([name]);
    if (snapshot) return snapshot;
    throw notFound(`There is no snapshot of ${name} yet. It is made when the first sync has finished.`);
  }

  protected async lag(): Promise<Lag | null> {
    const [catalogVersion, current] = [await this.stable.catalogVersion(), await this.store.current()];
    const due = this.datasets.groups.filter(
      (group) => catalogVersion && this.isDue(group, catalogVersion, current),
    );
    const unused = await this.store.unused();
    return due.length + unused.length > 0 ? { due, unused } : null;
  }

  protected async apply({ due, unused }: Lag, signal: AbortSignal): Promise<void> {
    for (const id of unused) await this.store.delete(id, signal);
    for (const group of due) {
      // A build is too long to keep syncs waiting. What one changes meanwhile is in the `since` pages.
      const catalogVersion = await this.stable.hold((version) => version);
      if (catalogVersion) await this.build(group, catalogVersion, signal);
    }
  }

  private isDue(group: DatasetGroup, catalogVersion: CatalogVersion, current: readonly Snapshot[]): boolean {
    const held = current.find(({ dataset }) => group.names.includes(dataset));
    if (!held) return true;
    if (held.version === group.versionOf(catalogVersion)) return false;
    const age = this.platform.clock.now().getTime() - Date.parse(held.generatedAt);
    return held.syncedAt !== catalogVersion.syncedAt || age > SMALL_CHANGES_WAIT_MS;
  }

  private async build(
    group: DatasetGroup,
    catalogVersion: CatalogVersion,
    signal: AbortSignal,
  ): Promise<void> {
    const { store } = this;
    const writers = new Map<Dataset, SnapshotWriter>();
    try {
      for (const name of group.names)
        writers.set(
          name,
          new SnapshotWriter(store, await store.draft(name, group.versionOf(catalogVersion), catalogVersion)),
        );
      const givingWay = new GivingWay();
      for await (const [name, rows] of group.batches()) {
        await givingWay.pause();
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
