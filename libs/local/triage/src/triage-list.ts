import { Injectable } from '@nestjs/common';
import { distinct, inBatches } from '@trisage/collections';
import { CveList } from '@trisage/local/cves';
import { Estate } from '@trisage/local/estate';
import { type Page, windowOf } from '@trisage/server/http';
import { Clock, Conditions, Database, queryOne, type Sql } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { dueDateOf } from './item-changes';
import { eventsOfItem, itemById, selectItems, type StoredItem } from './items.table';
import { TRIAGE_STATES, type TriageState, type TriageStatus } from './states';
import type { TriageDetail, TriageItem, TriagePage, TriageStats } from './triage.dto';

const ITEMS_PER_BATCH = 500;
const FINISHED: readonly TriageState[] = ['resolved', 'dismissed'];
const IS_FINISHED = `state IN ('resolved', 'dismissed')`;
const MOST_URGENT_FIRST = `ORDER BY ${IS_FINISHED}, score DESC NULLS LAST, id`;

export interface TriageFilter {
  state?: TriageState;
  priority?: Band;
  assignee?: string;
  cve?: string;
}

@Injectable()
export class TriageList {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly estate: Estate,
    private readonly cves: CveList,
  ) {}

  async page(query: TriageFilter & Page): Promise<TriagePage> {
    const { where, values } = conditionsOf(query);
    const { total, items } = await this.read(async (sql) => ({
      ...(await queryOne<{ total: number }>(
        sql,
        `SELECT count(*) AS total FROM triage_item ${where}`,
        values,
      )),
      items: await selectItems(sql, `${where} ${MOST_URGENT_FIRST} ${windowOf(query)}`, values),
    }));
    return { total, items: await this.viewsOf(items) };
  }

  /** Every item in the order of `page`, a batch at a time. A change in mid-walk loses or repeats none. */
  async *all(filter: TriageFilter = {}): AsyncGenerator<TriageItem[]> {
    const { where, values } = conditionsOf(filter);
    const rows = await this.read((sql) =>
      sql.query<{ id: number }>(`SELECT id FROM triage_item ${where} ${MOST_URGENT_FIRST}`, values),
    );
    for (const batch of inBatches(rows, ITEMS_PER_BATCH)) {
      const ids = batch.map(({ id }) => id);
      yield this.viewsOf(
        await selectItems(
          this.database,
          'JOIN unnest($1::integer[]) WITH ORDINALITY AS wanted (id, place) USING (id) ORDER BY place',
          [ids],
        ),
      );
    }
  }

  async detail(id: number): Promise<TriageDetail> {
    const { item, history } = await this.read(async (sql) => ({
      item: await itemById(sql, id),
      history: await eventsOfItem(sql, id),
    }));
    return { ...(await this.viewOf(item)), history };
  }

  async stats(): Promise<TriageStats> {
    const rows = await this.read((sql) =>
      sql.query<{ state: TriageState; count: number; overdue: number }>(
        `SELECT state, count(*), count(*) FILTER (WHERE NOT ${IS_FINISHED} AND coalesce(due_date, sla_due_at) < $1) AS overdue
       FROM triage_item GROUP BY state`,
        [this.clock.now()],
      ),
    );
    const counts = TRIAGE_STATES.map((state) => [state, rows.find((row) => row.state === state)?.count ?? 0]);
    return {
      total: rows.reduce((sum, { count }) => sum + count, 0),
      overdue: rows.reduce((sum, { overdue }) => sum + overdue, 0),
      ...(Object.fromEntries(counts) as Record<TriageState, number>),
    };
  }

  /** The unfinished items whose CVE no finding names. */
  async countWithoutFindings(): Promise<number> {
    const query = `SELECT count(*) FROM triage_item WHERE findings = 0 AND NOT ${IS_FINISHED}`;
    return (await this.read((sql) => queryOne<{ count: number }>(sql, query))).count;
  }

  /** Tells the least advanced state among the items of some of these CVEs. */
  async statusOf(cveIds: readonly string[]): Promise<(some: readonly string[]) => TriageStatus> {
    const items = await this.read((sql) => selectItems(sql, 'WHERE cve_id = ANY($1)', [distinct(cveIds)]));
    const states = new Map(items.map(({ cveId, state }) => [cveId, state]));
    return (some) =>
      TRIAGE_STATES.find((state) => some.some((id) => states.get(id) === state)) ?? 'untriaged';
  }

  async viewOf(item: StoredItem): Promise<TriageItem> {
    const [cve = null] = await this.cves.rowsOf([item.cveId]);
    return toView(item, cve, this.clock.now());
  }

  async viewsOf(items: readonly StoredItem[]): Promise<TriageItem[]> {
    const cves = new Map(
      (await this.cves.rowsOf(items.map(({ cveId }) => cveId))).map((cve) => [cve.id, cve]),
    );
    return items.map((item) => toView(item, cves.get(item.cveId) ?? null, this.clock.now()));
  }

  /** The queue is derived from the findings, so it is up to date once they are. */
  private async read<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    await this.estate.upToDate();
    return this.database.snapshot(work);
  }
}

function toView(item: StoredItem, cve: TriageItem['cve'], now: Date): TriageItem {
  const { slaDueAt, allFixed, reopenedAt, score, ...shown } = item;
  const dueDate = dueDateOf(item);
  const overdue = !FINISHED.includes(item.state) && dueDate !== null && dueDate < now.toISOString();
  return { ...shown, dueDate, slaDueAt, overdue, score: score === null ? null : Math.round(score), cve };
}

function conditionsOf({ state, priority, assignee, cve }: TriageFilter): Conditions {
  return new Conditions()
    .given(state, (value) => `state = ${value}`)
    .given(priority, (value) => `priority = ${value}`)
    .given(assignee, (value) => `lower(assignee) = lower(${value})`)
    .given(cve, (value) => `cve_id = ${value}`);
}
