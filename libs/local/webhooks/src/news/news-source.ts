import type { Sql } from '@trisage/server/platform';
import type { Notice, StoredWebhook } from '../webhook';

/** A stretch of one event's log. */
export interface Span {
  /** Where the log stood when the webhook subscribed. */
  startedAt: number;
  after: number;
  upTo: number;
}

export interface News {
  notices: Notice[];
  /** Notes what was told, in the transaction that queues it. */
  remember?(sql: Sql): Promise<unknown>;
}

export interface NewsSource {
  /** The log's last position. Null while the log has no beginning that news could be measured from. */
  end(): Promise<number | null>;
  /** False while more of the same news is on its way. */
  isComplete?(): Promise<boolean>;
  /** For a log without positions of its own: notes what is no news to a webhook that subscribes now. */
  begin?(sql: Sql, webhookId: number): Promise<unknown>;
  read(webhook: StoredWebhook, span: Span): Promise<News>;
}

/** Keeps a generic body to a size that receivers take. */
export const MOST_PER_BODY = 200;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
