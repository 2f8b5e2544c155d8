import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { assess, type Assessment, type Rated } from '@trisage/finding-model';
import { Catalog } from '@trisage/server/catalog';
import { Platform, queryOne } from '@trisage/server/platform';
import { type AssetContext, TRIS_VERSION } from '@trisage/tris-scoring';
import { setTimeout as delay } from 'node:timers/promises';
import { Ledger } from '../ledger/ledger';
import { assetsById } from '../store/assets.table';
import { SCORING_COLUMNS, selectFindings } from '../store/findings.table';
import { FindingWriter } from './finding-writer';
import { IntelSource } from './intel-source';

const PAGE_SIZE = 1_000;
const POLL_MS = 15_000;
const READER_PATIENCE_MS = 3_000;

type ScoringRow = Rated & Assessment & { id: number; context: string };

/** Keeps the findings in step with the catalog, whichever process synced it and whenever. */
@Injectable()
export class Rescorer implements OnApplicationBootstrap, OnApplicationShutdown {
  private running: Promise<void> | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly platform: Platform,
    private readonly catalog: Catalog,
    private readonly ledger: Ledger,
    private readonly intelSource: IntelSource,
  ) {}

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => void this.catchUp(), POLL_MS);
    void this.catchUp();
  }

  async onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.running;
    await this.ledger.idle();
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
    return (this.running ??= this.rescoreIfBehind()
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
    const { database, clock } = this.platform;
    return this.ledger.change(async (change) => {
      const rows = await database.query<ScoringRow>(
        `SELECT ${SCORING_COLUMNS}, (SELECT context FROM asset WHERE id = f.asset_id)
         FROM finding f WHERE f.id > $1 AND NOT f.informational ORDER BY f.id LIMIT ${PAGE_SIZE}`,
        [after],
      );
      const intel = await this.intelSource.load(rows.flatMap(({ cveIds }) => cveIds));
      const behind = rows.filter(
        (row) => !isSame(row, assess(row, JSON.parse(row.context) as AssetContext, intel)),
      );
      if (behind.length > 0) {
        const findings = await selectFindings(database, 'WHERE f.id = ANY($1)', [behind.map(({ id }) => id)]);
        const assets = await assetsById(
          database,
          findings.map(({ assetId }) => assetId),
        );
        await new FindingWriter(change, this.intelSource, clock.now().toISOString()).write(
          findings.flatMap((previous) => {
            const asset = assets.get(previous.assetId);
            return asset ? [{ previous, draft: previous, asset }] : [];
          }),
        );
      }
      return rows.length < PAGE_SIZE ? null : (rows.at(-1)?.id ?? null);
    });
  }
}

function isSame(a: Assessment, b: Assessment): boolean {
  return (
    a.exactScore === b.exactScore && a.worstCve === b.worstCve && a.kevCveIds.join() === b.kevCveIds.join()
  );
}
