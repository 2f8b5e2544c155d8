import { Injectable } from '@nestjs/common';
import { Estate } from '@trisage/local/estate';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { invalid, notFound, Platform } from '@trisage/server/platform';
import type { StoredWebhook } from '../entities';
import { WebhookStore } from '../webhook-store';
import { applyRules, type Rule } from './apply-rules';
import { TicketRuleEntity } from './entities';
import { isSameTeam } from './fix-groups';
import { TicketBatch } from './ticket-batch';
import { describeTicket } from './ticket-content';
import { TicketPlanner } from './ticket-planner';
import { type TicketRule, type TicketRuleBody, type TicketRulePreview, USUAL_CAP } from './ticket.dto';
import { isTracker } from './trackers';

const MOST_PREVIEWED = 50;

/** The rules that make tickets without anyone asking. */
@Injectable()
export class TicketRules {
  constructor(
    private readonly platform: Platform,
    private readonly estate: Estate,
    private readonly store: WebhookStore,
    private readonly planner: TicketPlanner,
    private readonly audit: AuditLog,
  ) {}

  async list(): Promise<TicketRule[]> {
    return (await this.platform.database.repository(TicketRuleEntity).find({ order: { id: 'ASC' } })).map(
      viewOf,
    );
  }

  async preview(caller: Caller, given: TicketRuleBody): Promise<TicketRulePreview> {
    const { webhook, rule, others } = await this.resolve(given);
    const reader = this.estate.read(caller.scope);
    const batch = await TicketBatch.load(this.platform, reader, webhook);
    const heldBack = await applyRules(batch, reader, [rule, ...others], rule);
    const fresh = batch.drafts.filter(({ stored }) => !stored);
    const tickets: TicketRulePreview['tickets'] = [];
    for (const { team, findings } of fresh.slice(0, MOST_PREVIEWED)) {
      const described = await describeTicket(reader, findings, '');
      if (described) tickets.push({ title: described.content.title, team, findings: findings.length });
    }
    return { total: fresh.length, heldBack: heldBack.length, tickets };
  }

  /** Replaces the rule that the team has for this tracker. */
  save(caller: Caller, given: TicketRuleBody): Promise<TicketRule> {
    return this.planner.whileLocked(async () => {
      const { webhook, rule, held } = await this.resolve(given);
      return this.platform.database.transaction(async (sql) => {
        const row = { ...(held && { id: held.id }), ...rule, webhookId: webhook.id, generation: -1 };
        const after = viewOf(await sql.repository(TicketRuleEntity).save(row));
        const action = held ? 'ticket_rule.update' : 'ticket_rule.create';
        await this.audit.record(
          caller,
          { action, subject: webhook.name, before: held && viewOf(held), after },
          sql,
        );
        return after;
      });
    });
  }

  delete(caller: Caller, id: number): Promise<TicketRule> {
    return this.planner.whileLocked(() =>
      this.platform.database.transaction(async (sql) => {
        const rules = sql.repository(TicketRuleEntity);
        const held = await rules.findOneBy({ id });
        if (!held) throw notFound(`There is no ticket rule ${id}.`);
        await rules.delete(id);
        // Its team now falls under the rule for every team.
        await rules.update({ webhookId: held.webhookId }, { generation: -1 });
        await this.audit.record(
          caller,
          { action: 'ticket_rule.delete', subject: `rule ${id}`, before: viewOf(held) },
          sql,
        );
        return viewOf(held);
      }),
    );
  }

  private async resolve({ webhookId, team, band, cap = USUAL_CAP }: TicketRuleBody): Promise<{
    webhook: StoredWebhook;
    rule: Rule;
    held?: TicketRuleEntity;
    others: Rule[];
  }> {
    const webhook = await this.store.get(webhookId);
    if (!isTracker(webhook))
      throw invalid(
        'webhookId',
        `A rule needs the API of Jira, GitHub or ServiceNow, and ${webhook.name} does not lead to one.`,
      );
    if (team && webhook.owner !== null && !isSameTeam(team, webhook.owner))
      throw invalid('team', `${webhook.name} is only for ${webhook.owner}.`);
    const rule = { team: team ?? webhook.owner, band, cap };
    const rules = await this.platform.database.repository(TicketRuleEntity).findBy({ webhookId });
    const held = rules.find((one) => isSameTeam(one.team, rule.team));
    return { webhook, rule, held, others: rules.filter((one) => one !== held) };
  }
}

function viewOf({ id, webhookId, team, band, cap }: TicketRule): TicketRule {
  return { id, webhookId, team, band, cap };
}
