import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import {
  assess,
  type Assessment,
  cvesWantingFix,
  type Intel,
  type Rated,
  withAdvisoryCves,
  withBand,
} from '@trisage/finding-model';
import { OverlaidCatalog } from '@trisage/server/catalog';
import { Platform, queryOne } from '@trisage/server/platform';
import { type AssetContext, type Band, TRIS_VERSION } from '@trisage/tris-scoring';
import { setTimeout as delay } from 'node:timers/promises';
import { Ledger } from '../ledger/ledger';
import { logBreaches } from '../sla/breach-log';
import { findingsById, findingsWhere, SCORING_COLUMNS, selectFindings } from '../store/findings.table';
import { Editor } from './editor';
import { needsSsvc } from './intel-source';

const PAGE_SIZE = 1_000;
const POLL_MS = 15_000;
const READER_PATIENCE_MS = 3_000;

interface ScoringRow extends Omit<Rated, 'detection'>, Assessment {
  id: number;
  rule: string;
  aliases: string[];
  context: string;
  detection: string | null;
  overrideBand: Band | null;
  trisVersion: string | null;
  /** No version was known to fix it, or none was asked for. */
  lacksVersion: boolean;
}

/** Keeps the findings in step with the clock, and with the catalog whichever process synced it. */
@Injectable()
export class Rescorer implements OnApplicationBootstrap, OnApplicationShutdown {
  private running: Promise<void> | null = null;
  private readonly followers: (() => Promise<void>)[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly catalog: OverlaidCatalog,
    private readonly ledger: Ledger,
    private readonly editor: Editor,
  ) {}

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => void this.catchUp(), POLL_MS);
    this.ledger.onChange(() => void this.catchUp());
    void this.catchUp();
  }

  async onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.running;
    await this.ledger.idle();
  }

  /** Ends each pass with work that depends on the findings. */
  follow(follower: () => Promise<void>): void {
    this.followers.push(follower);
  }

  /** For readers: a sync that has just ended shows at once, but a long re-scoring does not hold them up. */
  async catchUpBriefly(): Promise<void> {
    const done = new AbortController();
    const patience = delay(READER_PATIENCE_MS, undefined, { signal: done.signal }).catch(() => undefined);
    // A pass that is under way may have begun before the latest sync.
    const caughtUp = (this.running ?? Promise.resolve()).then(() => this.catchUp());
    await Promise.race([caughtUp, patience]);
    done.abort();
  }

  private catchUp(): Promise<void> {
    const { log, stopping } = this.platform;
    return (this.running ??= this.endExpiredDecisions()
      .then(() => this.rescoreIfBehind())
      .then(() => this.markOverdue())
      .then(() => logBreaches(this.platform))
      .then(() => Promise.all(this.followers.map((follower) => follower())))
      .then(() => undefined)
      .catch((err: unknown) => {
        if (!stopping.aborted)
          log.error({ err }, 'The findings could not be re-scored; it will be tried again');
      })
      .finally(() => (this.running = null)));
  }

  private async rescoreIfBehind(): Promise<void> {
    const { database, stopping } = this.platform;
    const basis = `${TRIS_VERSION} ${await this.catalog.revision()}`;
    const { scoredFor } = await queryOne<{ scoredFor: string | null }>(
      database,
      'SELECT scored_for AS "scoredFor" FROM ledger',
    );
    if (scoredFor === basis) return;
    for (let after: number | null = 0; after !== null; after = await this.rescorePage(after))
      stopping.throwIfAborted();
    await database.query('UPDATE ledger SET scored_for = $1', [basis]);
  }

  /** Returns the id to go on from, or null at the end. */
  private rescorePage(after: number): Promise<number | null> {
    return this.editor.edit(async (edit) => {
      const stored = await edit.sql.query<ScoringRow>(
        `SELECT ${SCORING_COLUMNS}, f.rule, f.aliases, f.detection, f.override_band AS "overrideBand",
           f.tris_version AS "trisVersion", (SELECT context FROM asset WHERE id = f.asset_id),
           f.state = 'open' AND (f.fix_version IS NULL OR f.fix_version LIKE 'latest%')
             AND coalesce(f.fix_key, '') !~ '^(distribution|system packages|setting) ' AS "lacksVersion"
         FROM finding f WHERE f.id > $1 ORDER BY f.id LIMIT ${PAGE_SIZE}`,
        [after],
      );
      const rows = await withAdvisoryCves(stored, edit.advisories);
      const { intel } = await edit.circumstancesOf(rows.map((details) => ({ details })));
      // SSVC's values can move a deadline and leave the score as it was.
      const behind = rows.filter(
        (row) =>
          row.trisVersion !== TRIS_VERSION ||
          (needsSsvc(edit.policies) && row.cveIds.length > 0) ||
          !isSame(row, assessmentOf(row, intel)),
      );
      const behindIds = new Set(behind.map(({ id }) => id));
      // The catalog may have learnt a fixed version that leaves the score as it was.
      const toRead = rows.filter(
        (row) => behindIds.has(row.id) || (row.lacksVersion && row.cveIds.length > 0),
      );
      for await (const findings of findingsById(
        edit.sql,
        toRead.map(({ id }) => id),
      )) {
        const due = findings.filter(
          ({ id, details }) => behindIds.has(id) || cvesWantingFix(details).length > 0,
        );
        if (due.length > 0) await edit.resettle(due);
      }
      return rows.length < PAGE_SIZE ? null : (rows.at(-1)?.id ?? null);
    });
  }

  private async markOverdue(): Promise<void> {
    const { database, clock, stopping } = this.platform;
    const passed = `WHERE f.state = 'open' AND NOT f.overdue AND f.due_at < $1 ORDER BY f.due_at`;
    while ((await database.query(`SELECT FROM finding f ${passed} LIMIT 1`, [clock.now()])).length > 0) {
      stopping.throwIfAborted();
      const marked = await this.editor.edit(async (edit) =>
        edit.resettle(await selectFindings(edit.sql, `${passed} LIMIT ${PAGE_SIZE}`, [edit.now])),
      );
      if (marked.length < PAGE_SIZE) return;
    }
  }

  private async endExpiredDecisions(): Promise<void> {
    const { database, clock } = this.platform;
    const expired = 'WHERE f.lapses_at <= $1';
    if ((await database.query(`SELECT FROM finding f ${expired} LIMIT 1`, [clock.now()])).length === 0)
      return;
    await this.editor.edit(async (edit) => {
      for await (const findings of findingsWhere(edit.sql, expired, [edit.now]))
        await edit.resettle(findings);
    });
  }
}

function assessmentOf(row: ScoringRow, intel: Intel): Assessment {
  const detection = JSON.parse(row.detection ?? '{}') as Rated['detection'];
  return withBand(
    assess({ ...row, detection }, JSON.parse(row.context) as AssetContext, intel),
    row.overrideBand,
  );
}

function isSame(a: Assessment, b: Assessment): boolean {
  return (
    a.exactScore === b.exactScore && a.worstCve === b.worstCve && a.kevCveIds.join() === b.kevCveIds.join()
  );
}
