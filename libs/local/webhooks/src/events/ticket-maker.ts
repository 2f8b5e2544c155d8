import { Injectable } from '@nestjs/common';
import { distinct, groupBy } from '@trisage/collections';
import {
  type Finding,
  type FindingView,
  fixableOf,
  type FixView,
  fixViewOf,
  planFixes,
  remedyKeysOf,
} from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import { SYSTEM } from '@trisage/local/identity';
import { Database, insertAll } from '@trisage/server/platform';
import { TicketEntity } from '../entities';
import type { Notice } from '../webhook';
import { describeFinding } from './describe-finding';
import { counted, type EventBatch } from './event-feed';
import { noFixFor, openTickets, subjectOf } from './open-tickets';

const MOST_PARTS = 20;
const LONGEST_DETAIL = 600;

/** One ticket for each fix and owner. It stays open, and takes in later findings, until none of its findings is open. */
@Injectable()
export class TicketMaker {
  constructor(
    private readonly database: Database,
    private readonly estate: Estate,
  ) {}

  async forFixes(
    webhookId: number,
    event: Notice['event'],
    findings: readonly Finding[],
    views: readonly FindingView[],
  ): Promise<EventBatch> {
    const viewsById = new Map(views.map((view) => [view.id, view]));
    const remedyKeys = remedyKeysOf(findings);
    const groups = groupBy(findings, ({ id, details }) =>
      subjectOf(remedyKeys.get(id) ?? noFixFor(details.rule), viewsById.get(id)?.assignee),
    );
    const open = await openTickets(this.database, this.estate.read(SYSTEM.scope), webhookId, [
      ...groups.keys(),
    ]);
    const notices = [...groups]
      .filter(([subject]) => !open.has(subject))
      .flatMap(
        ([, group]) =>
          ticketFor(
            event,
            group,
            group.flatMap(({ id }) => viewsById.get(id) ?? []),
          ) ?? [],
      );
    const tickets = [...groups].map(([subject, group]) => {
      const findingIds = distinct([...(open.get(subject) ?? []), ...group.map(({ id }) => id)]);
      return { webhookId, subject, findingIds };
    });
    return { notices, remember: (sql) => insertAll(sql, TicketEntity, tickets, 'webhook_id, subject') };
  }
}

function ticketFor(event: Notice['event'], findings: Finding[], views: FindingView[]): Notice | null {
  const [worst] = views.sort((a, b) => b.score - a.score);
  if (!worst) return null;
  const { fixes, totalRisk } = planFixes(findings.map(fixableOf));
  const planned = fixes.flatMap((fix) => {
    const ids = new Set(fix.findingIds);
    return (
      fixViewOf(
        fix,
        findings.filter(({ id }) => ids.has(id)),
        totalRisk,
        () => null,
      ) ?? []
    );
  });
  const actions = planned.map(({ action }) => action);
  const assets = counted(distinct(views.map(({ assetId }) => assetId)).length, 'asset');
  const [dueAt] = views.flatMap((view) => view.dueAt ?? []).sort();
  return {
    event,
    title: `${worst.band}, ${assets}${worst.assignee ? ` of ${worst.assignee}` : ''}: ${actions[0] ?? worst.title}`,
    lines: [
      ...(actions.length > 0 ? planned.flatMap(linesOf) : ['No fix is known yet.']),
      `Why: ${worst.reasoning}`,
      ...(dueAt ? [`Due: ${dueAt.slice(0, 10)}`] : []),
      ...views.map(describeFinding),
    ],
    urgent: worst.band === 'ACT',
    data: { actions, owner: worst.assignee, dueAt: dueAt ?? null, findingIds: views.map(({ id }) => id) },
  };
}

function linesOf({ action, detail, fixedVersion, parts }: FixView): string[] {
  // Where the fix has one version, its parts are only the findings that follow.
  const versions = parts.flatMap((part) => (part.fixedVersion ? `${part.name} ${part.fixedVersion}` : []));
  return [
    `Fix: ${action}`,
    ...(fixedVersion === null && versions.length > 0
      ? [`Updates: ${versions.slice(0, MOST_PARTS).join('; ')}${versions.length > MOST_PARTS ? '; …' : ''}`]
      : []),
    ...(detail
      ? [`Detail: ${detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}…` : detail}`]
      : []),
  ];
}
