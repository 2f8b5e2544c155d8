import { Injectable } from '@nestjs/common';
import { distinct, groupBy } from '@trisage/collections';
import { type Finding, type FindingView, fixableOf, fixViewOf, planFixes } from '@trisage/finding-model';
import { Database, insertRows } from '@trisage/server/platform';
import { hash } from 'node:crypto';
import type { Notice } from '../webhook';
import { describeFinding } from './describe-finding';
import { counted, type News } from './news-source';

/** One ticket for each fix and owner. It stands, and takes in later findings, until none of its findings is open. */
@Injectable()
export class TicketMaker {
  constructor(private readonly database: Database) {}

  async forFixes(
    webhookId: number,
    event: Notice['event'],
    findings: readonly Finding[],
    views: readonly FindingView[],
  ): Promise<News> {
    const viewsById = new Map(views.map((view) => [view.id, view]));
    const groups = groupBy(findings, (finding) => {
      const fix = fixableOf(finding).fixKey ?? `no fix for ${finding.details.rule}`;
      return hash('sha256', JSON.stringify([fix, viewsById.get(finding.id)?.assignee?.toLowerCase()]));
    });
    const standing = await this.standing(webhookId, [...groups.keys()]);
    const notices = [...groups]
      .filter(([subject]) => !standing.has(subject))
      .flatMap(
        ([, group]) =>
          ticketFor(
            event,
            group,
            group.flatMap(({ id }) => viewsById.get(id) ?? []),
          ) ?? [],
      );
    return {
      notices,
      remember: async (sql) => {
        await sql.query('DELETE FROM webhook_ticket WHERE webhook_id = $1 AND subject = ANY($2)', [
          webhookId,
          [...groups.keys()],
        ]);
        await insertRows(
          sql,
          'webhook_ticket',
          {
            webhook_id: ['integer', () => webhookId],
            subject: ['text', ([subject]) => subject],
            finding_ids: [
              'integer[]',
              ([subject, group]) =>
                distinct([...(standing.get(subject) ?? []), ...group.map(({ id }) => id)]),
            ],
          },
          [...groups],
        );
      },
    };
  }

  private async standing(webhookId: number, subjects: string[]): Promise<Map<string, number[]>> {
    const rows = await this.database.query<{ subject: string; ids: number[] }>(
      `SELECT subject, finding_ids AS ids FROM webhook_ticket t WHERE webhook_id = $1 AND subject = ANY($2)
         AND EXISTS (SELECT FROM finding f WHERE f.id = ANY(t.finding_ids) AND f.state = 'open')`,
      [webhookId, subjects],
    );
    return new Map(rows.map(({ subject, ids }) => [subject, ids]));
  }
}

function ticketFor(event: Notice['event'], findings: Finding[], views: FindingView[]): Notice | null {
  const [worst] = views.sort((a, b) => b.score - a.score);
  if (!worst) return null;
  const { fixes, totalRisk } = planFixes(findings.map(fixableOf));
  const actions = fixes.flatMap((fix) => {
    const ids = new Set(fix.findingIds);
    return (
      fixViewOf(
        fix,
        findings.filter(({ id }) => ids.has(id)),
        totalRisk,
        () => null,
      )?.action ?? []
    );
  });
  const assets = counted(distinct(views.map(({ assetId }) => assetId)).length, 'asset');
  const [dueAt] = views.flatMap((view) => view.dueAt ?? []).sort();
  return {
    event,
    title: `${worst.band}, ${assets}${worst.assignee ? ` of ${worst.assignee}` : ''}: ${actions[0] ?? worst.title}`,
    lines: [
      ...(actions.length > 0 ? actions.map((action) => `Fix: ${action}`) : ['No fix is known yet.']),
      `Why: ${worst.reasoning}`,
      ...(dueAt ? [`Due: ${dueAt.slice(0, 10)}`] : []),
      ...views.map(describeFinding),
    ],
    urgent: worst.band === 'ACT',
    data: { actions, owner: worst.assignee, dueAt: dueAt ?? null, findingIds: views.map(({ id }) => id) },
  };
}
