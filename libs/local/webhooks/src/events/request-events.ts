import { Injectable } from '@nestjs/common';
import { SYSTEM } from '@trisage/local/identity';
import { ExceptionRequests, type RequestView } from '@trisage/local/requests';
import type { StoredWebhook } from '../entities';
import type { Notice } from '../webhook';
import { counted, type EventBatch, type EventFeed, noticesOf, type Span } from './event-feed';

/** Tells of requests that wait for approval. */
@Injectable()
export class RequestEvents implements EventFeed {
  constructor(private readonly requests: ExceptionRequests) {}

  end(): Promise<number> {
    return this.requests.lastId();
  }

  async read(webhook: StoredWebhook, { after, upTo }: Span): Promise<EventBatch> {
    const reader = webhook.owner ? { ...SYSTEM, scope: { teams: [webhook.owner] } } : SYSTEM;
    return { notices: noticesOf(webhook, await this.requests.between(reader, after, upTo), noticeOf) };
  }
}

function noticeOf(requests: RequestView[]): Notice {
  return {
    event: 'exception.requested',
    title: `Waiting for approval: ${counted(requests.length, 'request')}`,
    lines: requests.map(lineOf),
    urgent: false,
    data: { count: requests.length, requests: requests.map(({ mayApprove, ...request }) => request) },
  };
}

function lineOf({ id, requestedBy, summary, findings: [first], findingIds, change }: RequestView): string {
  const others = findingIds.length > 1 ? ` and ${counted(findingIds.length - 1, 'other')}` : '';
  const subject = `${first?.title} on ${first?.asset} (${first?.band})${others}`;
  return `Request ${id}: ${requestedBy} asks to ${summary}: ${subject}. ${change.reason ?? ''}`.trim();
}
