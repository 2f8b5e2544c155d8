import { Injectable } from '@nestjs/common';
import { compareText } from '@trisage/collections';
import { CveList } from '@trisage/local/cves';
import { Estate } from '@trisage/local/estate';
import { type Caller, recordInAudit, type Scope } from '@trisage/local/identity';
import { insertRows, Platform, type Sql } from '@trisage/server/platform';
import { type Exposure, ItemEntity, type TriageEvent } from './entities';
import { Exposures, UNKNOWN_EXPOSURE } from './exposures';
import { type ItemChange, moveOf, withHandling } from './item-changes';
import { auditOf } from './items.table';

export type TeamScope = Exclude<Scope, 'everything'>;

export interface TeamItem {
  item: ItemEntity;
  history: TriageEvent[];
  /** Undefined until one of the teams has added or changed it. */
  team?: string;
}

export type TeamChange = TeamItem & { change: ItemChange; team: string };

type SharedItem = Pick<ItemEntity, 'id' | 'cveId' | 'createdAt'>;

/**
 * The queue as a team sees it: the queued CVEs that its findings name, and those that it added itself. Each has the
 * team's own state, notes and figures, so one team neither reads nor changes another's.
 */
@Injectable()
export class TeamQueue {
  constructor(
    private readonly platform: Platform,
    private readonly estate: Estate,
    private readonly cves: CveList,
  ) {}

  /** In the order of their ids. With `added`, these are shown even if the teams have nothing to do with them yet. */
  async items(
    scope: TeamScope,
    only: { id?: number; cveIds?: readonly string[]; added?: true } = {},
  ): Promise<TeamItem[]> {
    const { database, clock } = this.platform;
    const shared = await database.query<SharedItem>(
      `SELECT id, cve_id AS "cveId", created_at AS "createdAt" FROM triage_item
       WHERE id = coalesce($1, id) AND ($2::text[] IS NULL OR cve_id = ANY($2)) ORDER BY id`,
      [only.id ?? null, only.cveIds ?? null],
    );
    const saved = await this.savedBy(scope);
    const reader = this.estate.read(scope);
    const queuedAt = new Map(
      shared.map(({ id, cveId }) => [cveId, saved.get(id)?.item.createdAt ?? clock.timestamp()]),
    );
    const exposures = await new Exposures(reader, this.estate.intel, this.cves, clock).of(
      [...queuedAt.keys()],
      queuedAt,
    );
    const dismissed = await reader.cves.dismissedAmong(
      [...exposures].flatMap(([id, { findings, openFindings }]) =>
        findings > 0 && openFindings === 0 ? id : [],
      ),
    );
    return shared.flatMap((one) => {
      const [exposure = UNKNOWN_EXPOSURE, held] = [exposures.get(one.cveId), saved.get(one.id)];
      if (!held && exposure.findings === 0 && !only.added) return [];
      const { item, history, team } = held ?? {
        item: untouched(one, exposure),
        history: [],
        team: undefined,
      };
      const state = moveOf(item, exposure, {
        allDismissed: dismissed.has(one.cveId),
        wasAutomatic: false,
      })?.state;
      const moved = withHandling({ ...item, ...exposure }, { state }, '', item.updatedAt).item;
      return { item: moved, history, team };
    });
  }

  /** The caller holds the queue's lock. */
  async save(sql: Sql, caller: Caller, at: string, changes: readonly TeamChange[]): Promise<void> {
    await insertRows(
      sql,
      'triage_team_item',
      {
        item_id: ['integer', ({ item }) => item.id],
        team: ['text', ({ team }) => team],
        body: [
          'json',
          ({ change, history }) => ({ item: change.item, history: [...history, ...change.events] }),
        ],
      },
      changes,
      'team, item_id',
    );
    await recordInAudit(
      sql,
      caller,
      at,
      changes.map(({ change, team }) => ({ ...auditOf(change), reason: `In the queue of ${team}.` })),
    );
  }

  /** For an item that none of the teams has touched: the first of them that has a finding of it. */
  async teamFor({ teams }: TeamScope, cveId: string): Promise<string> {
    for (const team of teams.length > 1 ? teams : [])
      if ((await this.estate.read({ teams: [team] }).cves.findingsOf([cveId])).length > 0)
        return team.toLowerCase();
    return teams[0]?.toLowerCase() ?? '';
  }

  /** Where several of the teams have touched an item, the latest counts. */
  private async savedBy({ teams }: TeamScope): Promise<Map<number, TeamItem>> {
    const rows = await this.platform.database.query<{ team: string; body: string }>(
      'SELECT team, body FROM triage_team_item WHERE team = ANY($1)',
      [teams.map((team) => team.toLowerCase())],
    );
    const saved = rows.map(({ team, body }) => ({ ...(JSON.parse(body) as TeamItem), team }));
    return new Map(
      saved.sort((a, b) => compareText(a.item.updatedAt, b.item.updatedAt)).map((one) => [one.item.id, one]),
    );
  }
}

/** As if it had been queued while its findings were open. */
function untouched({ id, cveId, createdAt }: SharedItem, exposure: Exposure): ItemEntity {
  const handling = { state: 'pending', assignee: null, notes: null, dueDate: null } as const;
  const open = { ...exposure, openFindings: exposure.findings, allFixed: false };
  return { id, cveId, ...handling, createdAt, updatedAt: createdAt, resolvedAt: null, ...open };
}
