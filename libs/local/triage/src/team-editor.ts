import { Injectable } from '@nestjs/common';
import type { Caller } from '@trisage/local/identity';
import { Database, notFound } from '@trisage/server/platform';
import type { Handling, ItemEntity } from './entities';
import { assertNotesUnchanged, type ItemUpdate, withHandling } from './item-changes';
import { QueueUpdater } from './queue-updater';
import { type TeamChange, TeamQueue, type TeamScope } from './team-queue';
import type { Addition } from './triage-editor';

/** What a team's people do to their own view of the queue. */
@Injectable()
export class TeamEditor {
  constructor(
    private readonly database: Database,
    private readonly queue: TeamQueue,
    private readonly updater: QueueUpdater,
  ) {}

  /** `addShared` puts the CVEs in the company's queue, with nothing of the team's on them. */
  async add(
    caller: Caller,
    scope: TeamScope,
    cveIds: readonly string[],
    handling: Partial<Handling>,
    addShared: (cveIds: string[]) => Promise<unknown>,
  ): Promise<Addition> {
    const held = new Set((await this.queue.items(scope, { cveIds })).map(({ item }) => item.cveId));
    await addShared(cveIds.filter((id) => !held.has(id)));
    return this.updater.edit(async (now) => {
      const all = await this.queue.items(scope, { cveIds, added: true });
      const items = new Map(all.map(({ item }) => [item.cveId, item]));
      const created: TeamChange[] = [];
      for (const one of all.filter(({ item, team }) => !held.has(item.cveId) && !team)) {
        const { item, events } = withHandling(
          { ...one.item, createdAt: now, updatedAt: now },
          handling,
          caller.name,
          now,
        );
        const first = {
          at: now,
          actor: caller.name,
          field: 'created',
          before: null,
          after: item.state,
        } as const;
        const change = { item, events: [first, ...events.filter(({ field }) => field !== 'state')] };
        created.push({ ...one, change, team: await this.queue.teamFor(scope, item.cveId) });
        items.set(item.cveId, item);
      }
      await this.database.transaction((sql) => this.queue.save(sql, caller, now, created));
      return {
        created: created.length,
        existing: items.size - created.length,
        skipped: 0,
        items: cveIds.flatMap((id) => items.get(id) ?? []),
      };
    });
  }

  update(
    caller: Caller,
    scope: TeamScope,
    id: number,
    { previousNotes, ...update }: ItemUpdate,
  ): Promise<ItemEntity> {
    return this.updater.edit(async (now) => {
      const [held] = await this.queue.items(scope, { id });
      if (!held) throw notFound(`There is no triage item ${id}.`);
      assertNotesUnchanged(held.item, previousNotes, update.notes);
      const change = withHandling(held.item, update, caller.name, now);
      const team = held.team ?? (await this.queue.teamFor(scope, held.item.cveId));
      if (change.events.length > 0)
        await this.database.transaction((sql) =>
          this.queue.save(sql, caller, now, [{ ...held, change, team }]),
        );
      return change.item;
    });
  }
}
