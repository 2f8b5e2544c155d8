import { Injectable } from '@nestjs/common';
import { type Page, windowOf } from '@trisage/server/http';
import {
  Clock,
  type Columns,
  Conditions,
  Database,
  queryOne,
  rowsAsSelect,
  type Sql,
} from '@trisage/server/platform';
import type { Caller } from '../access/caller';

export interface AuditedChange {
  /** The kind of thing, a dot and a verb: `finding.update`. */
  action: string;
  subject: string;
  before?: object | null;
  after?: object | null;
  reason?: string | null;
}

export interface AuditRecord extends Required<AuditedChange> {
  id: number;
  at: string;
  actor: string;
}

export interface AuditFilter extends Page {
  actor?: string;
  action?: string;
  q?: string;
  from?: string;
  to?: string;
}

/** Give it the change's own transaction, so that neither is stored without the other. */
export async function recordInAudit(
  sql: Sql,
  caller: Caller,
  at: Date | string,
  changes: readonly AuditedChange[],
): Promise<void> {
  const asJson = (value: object | null | undefined): string | null => (value ? JSON.stringify(value) : null);
  const columns: Columns<AuditedChange> = {
    at: ['timestamptz', () => new Date(at).toISOString()],
    actor: ['text', () => caller.name],
    action: ['text', ({ action }) => action],
    subject: ['text', ({ subject }) => subject],
    before: ['text', ({ before }) => asJson(before)],
    after: ['text', ({ after }) => asJson(after)],
    reason: ['text', ({ reason }) => reason ?? null],
  };
  if (changes.length === 0) return;
  const { select, values } = rowsAsSelect(columns, changes);
  await sql.query(
    `INSERT INTO audit_entry (at, actor, action, subject, before, after, reason)
     SELECT at, actor, action, subject, before::json, after::json, reason FROM (${select}) AS given`,
    values,
  );
}

/** Who changed what. The database refuses to alter or delete an entry. */
@Injectable()
export class AuditLog {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  record(caller: Caller, change: AuditedChange, sql: Sql = this.database): Promise<void> {
    return recordInAudit(sql, caller, this.clock.now(), [change]);
  }

  /** Newest first. */
  async list(filter: AuditFilter): Promise<{ total: number; entries: AuditRecord[] }> {
    const { where, values } = new Conditions()
      .given(filter.actor, (value) => `lower(actor) = lower(${value})`)
      .given(filter.action, (value) => `starts_with(action, lower(${value}))`)
      .given(filter.from, (value) => `at >= ${value}`)
      .given(filter.to, (value) => `at <= ${value}`)
      .containsWords(filter.q, `concat_ws(' ', actor, action, subject, reason, before, after)`);
    const { total } = await queryOne<{ total: number }>(
      this.database,
      `SELECT count(*) AS total FROM audit_entry ${where}`,
      values,
    );
    const entries = await this.database.query<AuditRecord>(
      `SELECT * FROM audit_entry ${where} ORDER BY id DESC ${windowOf(filter)}`,
      values,
    );
    return { total, entries };
  }
}
