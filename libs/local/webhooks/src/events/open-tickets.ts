import { hash } from 'node:crypto';
import { distinct } from '@trisage/collections';
import type { EstateReader } from '@trisage/local/estate';
import type { Queryable } from '@trisage/server/platform';
import { TicketEntity } from '../entities';

function digestOf(text: string): string {
  return hash('sha256', text).slice(0, 30);
}

export function noFixFor(rule: string): string {
  return `no fix for ${rule}`;
}

/** The owner is kept apart from the fix, so that a ticket can follow its findings to another fix. */
export function subjectOf(fix: string, owner: string | null | undefined): string {
  return `${digestOf(fix)}:${digestOf(owner?.toLowerCase() ?? '')}`;
}

/**
 * The findings of the open tickets for these subjects. A ticket covers the fix that it was made
 * for, and those that its open findings have now: a scan or an upgrade can give them another key.
 */
export async function openTickets(
  sql: Queryable,
  estate: EstateReader,
  webhookId: number,
  subjects: readonly string[],
): Promise<Map<string, number[]>> {
  const tickets = await sql.repository(TicketEntity).findBy({ webhookId });
  const findings = await estate.findings.summaries(distinct(tickets.flatMap(({ findingIds }) => findingIds)));
  const stillOpen = new Map(findings.filter(({ state }) => state === 'open').map((one) => [one.id, one]));
  const wanted = new Set(subjects);
  const found = new Map<string, number[]>();
  for (const { subject: own, findingIds: ids } of tickets) {
    // A ticket whose subject has only one part is taken to be with its findings' assignees.
    const ticketOwner = own.split(':')[1];
    const current = ids
      .flatMap((id) => stillOpen.get(id) ?? [])
      .map(({ fixKey, rule, assignee, owner }) => {
        const fix = fixKey?.split('\t')[0] ?? noFixFor(rule);
        return ticketOwner ? `${digestOf(fix)}:${ticketOwner}` : subjectOf(fix, assignee ?? owner);
      });
    for (const subject of new Set(current.length > 0 ? [own, ...current] : []))
      if (wanted.has(subject)) found.set(subject, [...(found.get(subject) ?? []), ...ids]);
  }
  return found;
}
