import { distinct } from '@trisage/collections';
import type { EstateReader, FindingSummary } from '@trisage/local/estate';
import { DAY_MS } from '@trisage/rate-limiting';
import type { Platform } from '@trisage/server/platform';
import { IsNull, Not } from 'typeorm';
import type { StoredWebhook } from '../entities';
import { TicketEntity } from './entities';
import { type FixGroup, fixGroupsOf, isSameTeam, ownFixOf, teamKeyOf } from './fix-groups';

/** For so long, new findings with its fix reopen a closed ticket. Its own findings always do. */
const REUSE_DAYS = 30;

/** A ticket with its findings as they are now. */
export interface Draft {
  /** Null until it is stored. */
  stored: TicketEntity | null;
  fix: string;
  team: string | null;
  /** Includes those that an undo has removed. */
  findingIds: Set<number>;
  findings: FindingSummary[];
}

export function openOf({ findings }: Pick<Draft, 'findings'>): FindingSummary[] {
  return findings.filter(({ state }) => state === 'open');
}

export function isUntracked({ stored }: Draft): boolean {
  return stored?.state === 'untracked';
}

/** A webhook with an owner takes that owner's findings, and those assigned to it. */
export function takes({ owner }: StoredWebhook, finding: FindingSummary): boolean {
  return owner === null || isSameTeam(owner, finding.owner) || isSameTeam(owner, finding.assignee);
}

/** Decides, in memory, which of one webhook's tickets each finding belongs to. `TicketWriter` stores the result. */
export class TicketBatch {
  readonly drafts: Draft[] = [];
  /** Open findings whose asset has gone to another team, and which have therefore left their ticket. */
  readonly moved: FindingSummary[] = [];
  private readonly byFinding = new Map<number, Draft>();
  private readonly byFix = new Map<string, Draft>();

  private constructor(readonly webhook: StoredWebhook) {}

  static async load(
    { database, clock }: Platform,
    estate: EstateReader,
    webhook: StoredWebhook,
  ): Promise<TicketBatch> {
    const tickets = await database
      .repository(TicketEntity)
      .find({ where: { webhookId: webhook.id, subject: Not(IsNull()) }, order: { id: 'ASC' } });
    const summaries = await estate.findings.summaries(
      distinct(tickets.flatMap(({ findingIds }) => findingIds)),
    );
    const byId = new Map(summaries.map((finding) => [finding.id, finding]));
    const batch = new TicketBatch(webhook);
    const reusedSince = clock.timestamp(-REUSE_DAYS * DAY_MS);
    for (const stored of tickets) {
      const findings = stored.findingIds.flatMap((id) => byId.get(id) ?? []);
      const draft = {
        stored,
        fix: stored.subject ?? '',
        team: stored.team,
        findingIds: new Set(stored.findingIds),
        findings,
      };
      if (!isUntracked(draft)) batch.releaseMoved(draft);
      batch.index(draft, !isUntracked(draft) && (stored.resolvedAt ?? reusedSince) >= reusedSince);
    }
    return batch;
  }

  /**
   * Gives each open finding to the ticket of its fix and team. Where there is none, `mayCreate` decides, the worst
   * group first. Returns the tickets that now hold the findings.
   */
  add(findings: readonly FindingSummary[], mayCreate: (group: FixGroup) => boolean = () => true): Draft[] {
    const open = openOf({ findings: [...findings] });
    const holders = new Set(open.flatMap(({ id }) => this.byFinding.get(id) ?? []));
    // Those that have a ticket are grouped too, since they can decide which fix the others get.
    for (const group of fixGroupsOf(open)) {
      const unplaced = group.findings.filter(({ id }) => !this.byFinding.has(id));
      if (unplaced.length === 0) continue;
      const draft = this.ticketOf(group) ?? (mayCreate(group) ? this.create(group) : undefined);
      if (!draft) continue;
      this.join(draft, unplaced);
      holders.add(draft);
    }
    return [...holders];
  }

  /** Gives findings that have newly appeared to these tickets, where those are still open for their fix and team. */
  addLater(findings: readonly FindingSummary[], drafts: ReadonlySet<Draft>): void {
    const open = new Set([...drafts].filter((draft) => openOf(draft).length > 0));
    for (const group of fixGroupsOf(findings)) {
      const draft = this.ticketOf(group);
      if (draft && open.has(draft))
        this.join(
          draft,
          group.findings.filter(({ id }) => !this.byFinding.has(id)),
        );
    }
  }

  private ticketOf({ fix, team, findings }: FixGroup): Draft | undefined {
    const fixes = distinct([fix, ...findings.map(ownFixOf)]);
    return fixes.map((one) => this.byFix.get(keyOf(team, one))).find(Boolean);
  }

  private create({ fix, team }: FixGroup): Draft {
    const draft = { stored: null, fix, team, findingIds: new Set<number>(), findings: [] };
    this.index(draft, true);
    return draft;
  }

  private join(draft: Draft, findings: readonly FindingSummary[]): void {
    for (const finding of findings) {
      draft.findingIds.add(finding.id);
      draft.findings.push(finding);
      this.byFinding.set(finding.id, draft);
    }
  }

  private releaseMoved(draft: Draft): void {
    for (const finding of draft.findings.filter(({ owner }) => !isSameTeam(owner, draft.team))) {
      draft.findingIds.delete(finding.id);
      if (finding.state === 'open') this.moved.push(finding);
    }
    draft.findings = draft.findings.filter(({ id }) => draft.findingIds.has(id));
  }

  /** A ticket stands for the fix that it was made for, and for those that its open findings have now. */
  private index(draft: Draft, isReusable: boolean): void {
    this.drafts.push(draft);
    for (const id of draft.findingIds) this.byFinding.set(id, draft);
    const open = openOf(draft);
    for (const finding of open) this.byFix.set(keyOf(finding.owner, ownFixOf(finding)), draft);
    const own = keyOf(draft.team, draft.fix);
    if (open.length > 0 || (isReusable && !this.byFix.has(own))) this.byFix.set(own, draft);
  }
}

function keyOf(team: string | null, fix: string): string {
  return `${teamKeyOf(team)}\n${fix}`;
}
