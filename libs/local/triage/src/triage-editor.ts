import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { Estate } from '@trisage/local/estate';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { Database, insertAll } from '@trisage/server/platform';
import { refuseUnapprovedDismissal } from './dismissal-guard';
import { type Handling, ItemEntity, type NewItem } from './entities';
import { UNKNOWN_EXPOSURE } from './exposures';
import { assertNotesUnchanged, type ItemUpdate, withHandling } from './item-changes';
import { itemById, itemsOfCves, logEvents, saveChanges } from './items.table';
import { QueueUpdater } from './queue-updater';
import { TeamEditor } from './team-editor';

export interface Addition {
  created: number;
  existing: number;
  skipped: number;
  /** The new and the existing ones, in the order asked for. */
  items: ItemEntity[];
}

/** What people do to the queue. */
@Injectable()
export class TriageEditor {
  constructor(
    private readonly database: Database,
    private readonly estate: Estate,
    private readonly updater: QueueUpdater,
    private readonly audit: AuditLog,
    private readonly teams: TeamEditor,
  ) {}

  /** A CVE that is in the queue already stays as it is. */
  add(caller: Caller, cveIds: readonly string[], handling: Partial<Handling>): Promise<Addition> {
    const { scope } = caller;
    if (scope === 'everything') return this.addThose(caller, distinct(cveIds), handling, () => true);
    return this.teams.add(caller, scope, distinct(cveIds), handling, (missing) =>
      this.addThose(caller, missing, {}, () => true),
    );
  }

  async addOne(caller: Caller, cveId: string, handling: Partial<Handling>): Promise<ItemEntity> {
    const [item] = (await this.add(caller, [cveId], handling)).items;
    if (!item) throw new Error(`${cveId} could not be added to the queue.`);
    return item;
  }

  /** Leaves out the CVEs that are no longer open anywhere, for which there would be nothing to do. */
  async addFromImport(caller: Caller, importId: number): Promise<Addition> {
    const { imports, cves } = this.estate.read(caller.scope);
    const cveIds = await imports.resolvedCvesOf(importId);
    if (caller.scope === 'everything')
      return this.addThose(caller, cveIds, {}, ({ openFindings }) => openFindings > 0);
    const open = (await cves.findingsOf(cveIds)).flatMap(({ cveId, openFindings }) =>
      openFindings > 0 ? cveId : [],
    );
    return { ...(await this.add(caller, open.sort(), {})), skipped: cveIds.length - open.length };
  }

  update(caller: Caller, id: number, given: ItemUpdate): Promise<ItemEntity> {
    if (caller.scope !== 'everything') return this.teams.update(caller, caller.scope, id, given);
    const { previousNotes, ...update } = given;
    return this.updater.edit(async (now) => {
      const held = await itemById(this.database, id);
      assertNotesUnchanged(held, previousNotes, update.notes);
      if (update.state === 'dismissed' && held.state !== 'dismissed')
        await refuseUnapprovedDismissal(this.database, this.estate, caller, [held.cveId]);
      const change = withHandling(held, update, caller.name, now);
      if (change.events.length > 0)
        await this.database.transaction((sql) => saveChanges(sql, caller, now, [change]));
      return change.item;
    });
  }

  private addThose(
    caller: Caller,
    cveIds: readonly string[],
    handling: Partial<Handling>,
    isWanted: (item: NewItem) => boolean,
  ): Promise<Addition> {
    return this.updater.edit(async (now) => {
      const held = await itemsOfCves(this.database, cveIds);
      const items = new Map(held.map((item) => [item.cveId, item]));
      const missing = cveIds.filter((id) => !items.has(id));
      if (handling.state === 'dismissed')
        await refuseUnapprovedDismissal(this.database, this.estate, caller, missing);
      const exposures = await this.updater.exposures.of(missing);
      const { state = 'pending', assignee = null, notes = null, dueDate = null } = handling;
      const times = { createdAt: now, updatedAt: now, resolvedAt: state === 'resolved' ? now : null };
      const created = await this.create(
        caller,
        missing
          .map((cveId) => ({
            cveId,
            state,
            assignee,
            notes,
            dueDate,
            ...times,
            ...(exposures.get(cveId) ?? UNKNOWN_EXPOSURE),
          }))
          .filter(isWanted),
      );
      for (const item of created) items.set(item.cveId, item);
      return {
        created: created.length,
        existing: held.length,
        skipped: missing.length - created.length,
        items: cveIds.flatMap((id) => items.get(id) ?? []),
      };
    });
  }

  private async create(caller: Caller, drafts: readonly NewItem[]): Promise<ItemEntity[]> {
    const [first] = drafts;
    if (!first) return [];
    const { state, assignee, notes, dueDate, createdAt: at } = first;
    const given = (['assignee', 'notes', 'dueDate'] as const).filter((field) => first[field] !== null);
    const events = (['created', ...given] as const).map((field) => {
      return {
        at,
        actor: caller.name,
        field,
        before: null,
        after: field === 'created' ? state : first[field],
      };
    });
    return this.database.transaction(async (sql) => {
      await insertAll(sql, ItemEntity, drafts);
      const cveIds = drafts.map(({ cveId }) => cveId);
      const items = await itemsOfCves(sql, cveIds);
      await logEvents(
        sql,
        items.map((item) => ({ item, events })),
      );
      const subject = drafts.length === 1 ? first.cveId : `${items.length} CVEs`;
      await this.audit.record(
        caller,
        { action: 'triage.add', subject, after: { cveIds, state, assignee, notes, dueDate } },
        sql,
      );
      return items;
    });
  }
}
