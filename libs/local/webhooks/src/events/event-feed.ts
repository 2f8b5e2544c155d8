import { inBatches } from '@trisage/collections';
import type { Queryable, Sql } from '@trisage/server/platform';
import { DESTINATIONS } from '../destinations';
import type { StoredWebhook } from '../entities';
import type { Notice } from '../webhook';

/** A stretch of one event's log. */
export interface Span {
  /** Where the log stood when the webhook subscribed. */
  startedAt: number;
  after: number;
  upTo: number;
}

export interface EventBatch {
  notices: Notice[];
  /** Records what was sent, in the transaction that queues it. */
  remember?(sql: Queryable): Promise<unknown>;
}

export interface EventFeed {
  /** The log's last position. Null while the log has no beginning to measure from. */
  end(): Promise<number | null>;
  /** False while more events of the same batch are on their way. */
  isComplete?(): Promise<boolean>;
  /** For a log without positions of its own: records what a webhook that subscribes now is not to be sent. */
  begin?(sql: Sql, webhookId: number): Promise<unknown>;
  read(webhook: StoredWebhook, span: Span): Promise<EventBatch>;
}

/** Keeps a generic body to a size that receivers take. */
export const MOST_PER_BODY = 200;

/** People get one message for all the items, and machines as many as it takes. */
export function noticesOf<T>(
  { type }: StoredWebhook,
  items: T[],
  noticeOf: (some: T[]) => Notice,
  perBody = MOST_PER_BODY,
): Notice[] {
  return [...inBatches(items, DESTINATIONS[type].kind === 'machine' ? perBody : items.length || 1)].map(
    noticeOf,
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
