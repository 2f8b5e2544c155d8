import { Injectable } from '@nestjs/common';
import { type Caller, AuditLog } from '@trisage/local/identity';
import type { ImportResult } from '@trisage/local/imports';
import { type Page, rangeOf } from '@trisage/server/http';
import { notFound, Platform, type Queryable } from '@trisage/server/platform';
import { LessThanOrEqual, type Repository } from 'typeorm';
import type { Position } from './connector';
import type { ConnectorRun, ConnectorRunPage } from './connector.dto';
import { ConnectorEntity, ConnectorRunEntity } from './entities';
import { nextRunOf } from './schedule';

const KEPT_RUNS = 200;
const KEPT_WARNINGS = 20;
/** A pull that loses its process this often is probably what ends it, so it then waits for its schedule. */
const MOST_RESTARTS = 3;
/** Nobody sees the file that a pull was gathered in. */
const LINE_IN_FILE = / \((?:the first )?at line \d+\)$/;
const INTERRUPTED = 'The server stopped during the pull.';

/** Each run's result, and what that means for its connector. Only the holder of the connector's lock writes here. */
@Injectable()
export class RunLog {
  constructor(
    private readonly platform: Platform,
    private readonly audit: AuditLog,
  ) {}

  private get rows(): Repository<ConnectorRunEntity> {
    return this.platform.database.repository(ConnectorRunEntity);
  }

  async page(connectorId: number, page: Page): Promise<ConnectorRunPage> {
    const [runs, total] = await this.rows.findAndCount({
      where: { connectorId },
      order: { id: 'DESC' },
      ...rangeOf(page),
    });
    return { total, runs };
  }

  async get(id: number): Promise<ConnectorRun> {
    const run = await this.rows.findOneBy({ id });
    if (!run) throw notFound('The connector has been deleted.');
    return run;
  }

  unfinished(): Promise<ConnectorRun[]> {
    return this.rows.findBy({ status: 'running' });
  }

  /** With no caller, it is the schedule's. */
  begin({ id, name, schedule }: ConnectorEntity, caller: Caller | null): Promise<ConnectorRun> {
    const { clock, database } = this.platform;
    return database.transaction(async (sql) => {
      const runs = sql.repository(ConnectorRunEntity);
      const [old] = await runs.find({
        where: { connectorId: id },
        order: { id: 'DESC' },
        skip: KEPT_RUNS - 1,
        take: 1,
      });
      if (old) await runs.delete({ connectorId: id, id: LessThanOrEqual(old.id) });
      await sql
        .repository(ConnectorEntity)
        .update({ id, schedule }, { nextRunAt: nextRunOf(schedule, clock.now()) });
      if (caller) await this.audit.record(caller, { action: 'connector.run', subject: name }, sql);
      const started = {
        status: 'running',
        startedBy: caller?.name ?? null,
        startedAt: clock.timestamp(),
      } as const;
      return runs.save(runs.create({ connectorId: id, ...started, importIds: [], warnings: [] }));
    });
  }

  async addImport(runId: number, result: ImportResult): Promise<void> {
    const { importIds, counts, warnings } = await this.get(runId);
    const sum = (name: keyof NonNullable<typeof counts>): number => (counts?.[name] ?? 0) + result[name];
    await this.rows.update(runId, {
      importIds: importIds.concat(result.importId ?? []),
      counts: {
        new: sum('new'),
        unchanged: sum('unchanged'),
        fixed: sum('fixed'),
        reopened: sum('reopened'),
        held: sum('held'),
      },
      warnings: [
        ...new Set([...warnings, ...result.warnings.map((one) => one.replace(LINE_IN_FILE, ''))]),
      ].slice(0, KEPT_WARNINGS),
    });
  }

  succeed(run: ConnectorRun, { id, revision }: ConnectorEntity, position: Position): Promise<void> {
    return this.end(run, null, async (sql) => {
      const connectors = sql.repository(ConnectorEntity);
      await connectors.update(id, { failures: 0, succeededAt: this.platform.clock.timestamp() });
      await connectors.update({ id, revision }, { position });
    });
  }

  fail(run: ConnectorRun, error: string): Promise<void> {
    return this.end(run, error, (sql) =>
      sql.repository(ConnectorEntity).increment({ id: run.connectorId }, 'failures', 1),
    );
  }

  /** That is no fault of the service's, so the connector is due again at once. */
  interrupt(run: ConnectorRun): Promise<void> {
    return this.end(run, INTERRUPTED, async (sql) => {
      const [connectors, id] = [sql.repository(ConnectorEntity), run.connectorId];
      await connectors.increment({ id }, 'failures', 1);
      const nextRunAt = this.platform.clock.timestamp();
      await connectors.update({ id, failures: LessThanOrEqual(MOST_RESTARTS) }, { nextRunAt });
    });
  }

  private end(
    { id }: ConnectorRun,
    error: string | null,
    also: (sql: Queryable) => Promise<unknown>,
  ): Promise<void> {
    const { clock, database } = this.platform;
    return database.transaction(async (sql) => {
      const { affected } = await sql
        .repository(ConnectorRunEntity)
        .update(
          { id, status: 'running' },
          { status: error ? 'failed' : 'succeeded', error, endedAt: clock.timestamp() },
        );
      if (affected) await also(sql);
    });
  }
}
