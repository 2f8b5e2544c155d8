import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import { CveList } from '@trisage/local/cves';
import { Estate, type EstateReader } from '@trisage/local/estate';
import { SYSTEM } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { Follower, Platform } from '@trisage/server/platform';
import { Any } from 'typeorm';
import { ItemEntity, TriagePositionEntity } from './entities';
import { CVES_PER_STEP, Exposures, UNKNOWN_EXPOSURE } from './exposures';
import { moveOf, withExposure, withHandling } from './item-changes';
import { movedByFindings, saveChanges } from './items.table';

type Position = Omit<TriagePositionEntity, 'onlyRow' | 'slaPolicies'>;
type Lag = { from: TriagePositionEntity; to: Position };

/** Keeps the items in step with their findings, whichever process changed those. */
@Injectable()
export class QueueUpdater extends Follower<Lag> {
  readonly exposures: Exposures;
  private readonly reader: EstateReader;

  constructor(
    platform: Platform,
    private readonly estate: Estate,
    private readonly catalog: OverlaidCatalog,
    cves: CveList,
  ) {
    super(platform, { failure: 'The triage queue could not be updated', lock: 'triage' });
    this.reader = estate.follow(SYSTEM.scope, this);
    this.exposures = new Exposures(this.reader, estate.intel, cves, platform.clock);
  }

  /**
   * Every writer holds the lock, which keeps one item to a CVE and makes the events' ids commit in order. The
   * items are up to date first, so that an earlier change in the findings cannot undo what a person does next.
   */
  async edit<T>(work: (now: string) => Promise<T>): Promise<T> {
    await this.whenCurrent();
    return this.whileLocked(async () => {
      await this.catchUp();
      return work(this.platform.clock.timestamp());
    });
  }

  protected async lag(): Promise<Lag | null> {
    const from = await this.platform.database
      .repository(TriagePositionEntity)
      .findOneByOrFail({ onlyRow: true });
    const to = {
      generation: await this.estate.events.generation(),
      catalogRevision: await this.catalog.revision(),
    };
    return from.generation === to.generation && from.catalogRevision === to.catalogRevision
      ? null
      : { from, to };
  }

  protected async apply({ from, to }: Lag, signal: AbortSignal): Promise<void> {
    const { database } = this.platform;
    const changed = { cveId: Any(await this.reader.cves.changedSince(from.generation)) };
    const slaPolicies = JSON.stringify(await this.exposures.policies());
    const hasNewPolicies = slaPolicies !== from.slaPolicies;
    const isWide = hasNewPolicies || from.catalogRevision !== to.catalogRevision;
    const where = isWide ? [changed, { findings: 0 }] : changed;
    const behind = await database.repository(ItemEntity).find({ where, order: { id: 'ASC' } });
    for (const items of inBatches(behind, CVES_PER_STEP)) {
      signal.throwIfAborted();
      await this.refresh(items, hasNewPolicies);
    }
    await database.repository(TriagePositionEntity).updateAll({ ...to, slaPolicies });
  }

  private async refresh(items: readonly ItemEntity[], hasNewPolicies: boolean): Promise<void> {
    const { database, clock } = this.platform;
    const queuedAt = new Map(items.map(({ cveId, createdAt }) => [cveId, createdAt]));
    const exposures = await this.exposures.of([...queuedAt.keys()], hasNewPolicies ? queuedAt : undefined);
    const dismissedCves = await this.reader.cves.dismissedAmong(
      items.map(({ cveId }) => cveId).filter((id) => exposures.get(id)?.openFindings === 0),
    );
    const automatic = await movedByFindings(
      database,
      items.filter(({ state }) => state === 'dismissed').map(({ id }) => id),
    );
    const now = clock.timestamp();
    const changes = items.flatMap((held) => {
      const exposure = exposures.get(held.cveId) ?? UNKNOWN_EXPOSURE;
      const move = moveOf(held, exposure, {
        allDismissed: dismissedCves.has(held.cveId),
        wasAutomatic: automatic.has(held.id),
      });
      const exposed = hasNewPolicies ? { ...held, ...exposure } : withExposure(held, exposure);
      const change = withHandling(exposed, { state: move?.state }, SYSTEM.name, now);
      return isDeepStrictEqual(change.item, { ...held }) ? [] : [{ ...change, reason: move?.reason }];
    });
    if (changes.length > 0) await database.transaction((sql) => saveChanges(sql, SYSTEM, now, changes));
  }
}
