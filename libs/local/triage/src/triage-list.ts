import { Injectable } from '@nestjs/common';
import { distinct, groupBy, inBatches } from '@trisage/collections';
import { CveList } from '@trisage/local/cves';
import type { Caller } from '@trisage/local/identity';
import { type Page, pageOf, rangeOf } from '@trisage/server/http';
import { Clock, notFound, type Queryable } from '@trisage/server/platform';
import { Any, In, Not, Raw, type SelectQueryBuilder } from 'typeorm';
import { ItemEntity, TriageEventEntity } from './entities';
import { DUE_DATE, dueDateOf } from './item-changes';
import { itemById, itemsOfCves } from './items.table';
import { QueueUpdater } from './queue-updater';
import { TRIAGE_STATES, type TriageState, type TriageStatus } from './states';
import { TeamQueue, type TeamScope } from './team-queue';
import type { TriageDetail, TriageFilter, TriageItem, TriagePage, TriageStats } from './triage.dto';

const ITEMS_PER_BATCH = 500;
const FINISHED: readonly TriageState[] = ['resolved', 'dismissed'];
const IS_FINISHED = `state IN ('resolved', 'dismissed')`;

interface StateCount {
  state: TriageState;
  count: number;
  overdue: number;
}

@Injectable()
export class TriageList {
  constructor(
    private readonly clock: Clock,
    private readonly updater: QueueUpdater,
    private readonly cves: CveList,
    private readonly teams: TeamQueue,
  ) {}

  async page({ scope }: Caller, query: TriageFilter & Page): Promise<TriagePage> {
    if (scope !== 'everything') {
      const own = await this.ofTeams(scope, query);
      return { total: own.length, items: await this.viewsOf(pageOf(own, query)) };
    }
    const { take, skip } = rangeOf(query);
    const [items, total] = await this.read((sql) =>
      mostUrgentFirst(sql, query).limit(take).offset(skip).getManyAndCount(),
    );
    return { total, items: await this.viewsOf(items) };
  }

  /** Every item in the order of `page`, a batch at a time. A change in mid-walk loses or repeats none. */
  async *all({ scope }: Caller, filter: TriageFilter = {}): AsyncGenerator<TriageItem[]> {
    if (scope !== 'everything') {
      for (const some of inBatches(await this.ofTeams(scope, filter), ITEMS_PER_BATCH))
        yield this.viewsOf(some);
      return;
    }
    const database = await this.updater.whenCurrent();
    const rows = await mostUrgentFirst(database, filter).select('id').getRawMany<{ id: number }>();
    for (const ids of inBatches(
      rows.map(({ id }) => id),
      ITEMS_PER_BATCH,
    )) {
      const items = await database.repository(ItemEntity).findBy({ id: Any(ids) });
      const byId = new Map(items.map((item) => [item.id, item]));
      yield this.viewsOf(ids.flatMap((id) => byId.get(id) ?? []));
    }
  }

  async detail({ scope }: Caller, id: number): Promise<TriageDetail> {
    if (scope !== 'everything') {
      const [own] = await this.teams.items(scope, { id });
      if (!own) throw notFound(`There is no triage item ${id}.`);
      return { ...(await this.viewOf(own.item)), history: own.history };
    }
    const { item, events } = await this.read(async (sql) => ({
      item: await itemById(sql, id),
      events: await sql.repository(TriageEventEntity).find({ where: { itemId: id }, order: { id: 'ASC' } }),
    }));
    return { ...(await this.viewOf(item)), history: events.map(({ id, itemId, cveId, ...event }) => event) };
  }

  async stats({ scope }: Caller): Promise<TriageStats> {
    const rows =
      scope === 'everything'
        ? await this.countByState()
        : countByState(await this.ofTeams(scope), this.clock.now());
    const counts = TRIAGE_STATES.map((state) => [state, rows.find((row) => row.state === state)?.count ?? 0]);
    return {
      total: rows.reduce((sum, { count }) => sum + count, 0),
      overdue: rows.reduce((sum, { overdue }) => sum + overdue, 0),
      ...(Object.fromEntries(counts) as Record<TriageState, number>),
    };
  }

  /** The unfinished items whose CVE no finding names. */
  async countWithoutFindings({ scope }: Caller): Promise<number> {
    if (scope !== 'everything')
      return (await this.ofTeams(scope)).filter(
        (item) => item.findings === 0 && !FINISHED.includes(item.state),
      ).length;
    return this.read((sql) => sql.repository(ItemEntity).countBy({ findings: 0, state: Not(In(FINISHED)) }));
  }

  /** Tells the least advanced state among the items of some of these CVEs. */
  async statusOf(
    { scope }: Caller,
    cveIds: readonly string[],
  ): Promise<(some: readonly string[]) => TriageStatus> {
    const items =
      scope === 'everything'
        ? await this.read((sql) => itemsOfCves(sql, distinct(cveIds)))
        : (await this.teams.items(scope, { cveIds })).map(({ item }) => item);
    const states = new Map(items.map(({ cveId, state }) => [cveId, state]));
    return (some) =>
      TRIAGE_STATES.find((state) => some.some((id) => states.get(id) === state)) ?? 'untriaged';
  }

  async viewOf(item: ItemEntity): Promise<TriageItem> {
    const [cve = null] = await this.cves.rowsOf([item.cveId]);
    return toView(item, cve, this.clock.now());
  }

  async viewsOf(items: readonly ItemEntity[]): Promise<TriageItem[]> {
    const cves = new Map(
      (await this.cves.rowsOf(items.map(({ cveId }) => cveId))).map((cve) => [cve.id, cve]),
    );
    return items.map((item) => toView(item, cves.get(item.cveId) ?? null, this.clock.now()));
  }

  private countByState(): Promise<StateCount[]> {
    return this.read((sql) =>
      sql.query<StateCount>(
        `SELECT state, count(*), count(*) FILTER (WHERE NOT ${IS_FINISHED} AND ${DUE_DATE} < $1) AS overdue
       FROM triage_item GROUP BY state`,
        [this.clock.now()],
      ),
    );
  }

  /** The twin of `mostUrgentFirst`. */
  private async ofTeams(
    scope: TeamScope,
    { state, priority, assignee, cve }: TriageFilter = {},
  ): Promise<ItemEntity[]> {
    const isFinished = (item: ItemEntity): number => Number(FINISHED.includes(item.state));
    return (await this.teams.items(scope, { cveIds: cve ? [cve] : undefined }))
      .map(({ item }) => item)
      .filter((item) => item.state === (state ?? item.state) && item.priority === (priority ?? item.priority))
      .filter((item) => assignee === undefined || item.assignee?.toLowerCase() === assignee.toLowerCase())
      .sort((a, b) => isFinished(a) - isFinished(b) || (b.score ?? -1) - (a.score ?? -1));
  }

  private async read<T>(work: (sql: Queryable) => Promise<T>): Promise<T> {
    return (await this.updater.whenCurrent()).snapshot(work);
  }
}

function countByState(items: readonly ItemEntity[], now: Date): StateCount[] {
  return [...groupBy(items, ({ state }) => state)].map(([state, own]) => ({
    state,
    count: own.length,
    overdue: own.filter((item) => toView(item, null, now).overdue).length,
  }));
}

function toView(item: ItemEntity, cve: TriageItem['cve'], now: Date): TriageItem {
  const { slaDueAt, allFixed, reopenedAt, score, ...shown } = item;
  const dueDate = dueDateOf(item);
  const overdue = !FINISHED.includes(item.state) && dueDate !== null && dueDate < now.toISOString();
  return { ...shown, dueDate, slaDueAt, overdue, score: score === null ? null : Math.round(score), cve };
}

function mostUrgentFirst(
  sql: Queryable,
  { state, priority, assignee, cve }: TriageFilter,
): SelectQueryBuilder<ItemEntity> {
  return sql
    .repository(ItemEntity)
    .createQueryBuilder()
    .where({
      ...(state && { state }),
      ...(priority && { priority }),
      ...(cve && { cveId: cve }),
      ...(assignee !== undefined && {
        assignee: Raw((name) => `lower(${name}) = lower(:assignee)`, { assignee }),
      }),
    })
    .orderBy({ [IS_FINISHED]: 'ASC', score: { order: 'DESC', nulls: 'NULLS LAST' }, id: 'ASC' });
}
