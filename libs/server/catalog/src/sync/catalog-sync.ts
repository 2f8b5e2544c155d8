import { addDays, type Day } from '@trisage/cve-model';
import type { FeedId } from '@trisage/feeds';
import { invalid, type Lock, messageOf, type Platform, queryOne } from '@trisage/server/platform';
import { publishAdvisories } from '../advisories/advisory-records';
import { pullBundle } from '../bundle/pull-bundle';
import { fillBriefs } from '../store/brief-table';
import { readState } from '../store/catalog-state';
import { isScoredByOtherFormula, needsRescore, rescore } from '../store/rescore';
import { sweepSnapshots } from '../store/snapshot-writer';
import { enrich } from './enrich';
import { loadPath } from './load-files';
import { linkActors } from './load-knowledge';
import { ProgressSaver } from './progress-saver';
import type { Publishers } from './publishers';
import { pullAdvisories } from './pull-advisories';
import { pullCve5Delta } from './pull-cve5';
import { KNOWLEDGE_URLS, pullKnowledge } from './pull-knowledge';
import { pullNvd } from './pull-nvd';
import { pullSnapshot } from './pull-snapshot';
import { INTERRUPTED, type SyncJobName, SyncJournal } from './sync-journal';
import { SYNC_ORDER, type SyncReport } from './sync-report';
import { type SyncOptions, SyncRun } from './sync-run';

export type SyncRequest = ({ job: 'files'; from: string } | { job: Exclude<SyncJobName, 'files'> }) &
  SyncOptions;

const LOCK = 'catalog-sync';
const LOCK_RETRY_MS = 250;
/** The catalog's day never goes back, so a mistyped year would stay for good. */
const MOST_DAYS_AHEAD = 366;
const TABLES = [
  'catalog',
  'cve_score',
  'cve_change',
  'feed_fact',
  'epss_block',
  'feed_file',
  'feed_part',
  'advisory_name',
];
const RECORD_TABLES = ['cve_source', 'cve_chain', 'cve_search'];
/** As often as the `fresh` job, which has to wait while another sync runs. */
const KEV_EVERY_MS = 2 * 3_600_000;
const FRESH_SNAPSHOTS = ['kev'] as const;
const DAILY_SNAPSHOTS = ['kev', 'epss', 'enisa', 'vulncheck', 'exploitdb', 'metasploit', 'nuclei'] as const;

const NOTHING_TO_ASK =
  'TRISAGE_OFFLINE is on and no feed URL is set, so there is nobody to ask. Use `trisage sync --from PATH`.';

/** Updates the catalog. One sync runs at a time, across all processes. */
export class CatalogSync {
  readonly journal: SyncJournal;

  constructor(
    private readonly platform: Platform,
    private readonly publishers: Publishers,
  ) {
    this.journal = new SyncJournal(platform.database, platform.clock);
  }

  /** Waits for a sync in progress, then runs. */
  async run(request: SyncRequest): Promise<SyncReport> {
    return this.runHolding(await this.waitForLock(request), request);
  }

  /** Null while a sync is running. */
  tryLock(): Promise<Lock | null> {
    return this.platform.database.tryLock(LOCK);
  }

  async waitForLock({ signal, onProgress }: SyncOptions): Promise<Lock> {
    for (;;) {
      const lock = await this.tryLock();
      if (lock) return lock;
      onProgress?.('Waiting for another sync to finish');
      await new Promise((resolve) => setTimeout(resolve, LOCK_RETRY_MS));
      signal?.throwIfAborted();
    }
  }

  /** Releases the lock when it is done. */
  async runHolding(lock: Lock, request: SyncRequest): Promise<SyncReport> {
    const saver = new ProgressSaver((message) => this.journal.progress(request.job, message));
    const onProgress = (message: string): void => {
      request.onProgress?.(message);
      saver.note(message);
    };
    try {
      const day = await this.dayFor(request.asOf);
      const isLive = request.job !== 'files' && !request.asOf && !this.publishers.intel;
      const run = new SyncRun(this.platform.database, day, isLive, {
        bundleKey: this.platform.settings.bundlePublicKey,
        ...request,
        // Two syncs at once would sweep away each other's snapshots.
        signal: AbortSignal.any([request.signal ?? [], lock.lost ?? []].flat()),
        onProgress,
      });
      await this.journal.begin(request.job);
      return await this.perform(request, run).catch(async (error: unknown) => {
        const cause = request.signal?.aborted ? INTERRUPTED : messageOf(error);
        // A snapshot is taken whole or not at all, while records may have stopped halfway.
        await this.noteFeeds(run, DAILY_SNAPSHOTS).catch(() => undefined);
        await this.journal.end(request.job, null, [cause]).catch(() => undefined);
        throw error;
      });
    } finally {
      saver.stop();
      await lock.release();
    }
  }

  /** Finishes the scoring that a crash or a new formula left undone, without asking any feed. */
  async repairScores(signal: AbortSignal): Promise<void> {
    const { database } = this.platform;
    if (!needsRescore(await readState(database))) return;
    const lock = await this.waitForLock({ signal });
    await rescore(database, () => signal.throwIfAborted()).finally(() => lock.release());
  }

  private async dayFor(asOf: Day | undefined): Promise<Day> {
    const today = this.platform.clock.today();
    const { day } = await readState(this.platform.database);
    if (!asOf) return day && day > today ? day : today;
    if (day && asOf < day) {
      throw invalid(
        'as-of',
        `--as-of ${asOf} is before the catalog's own day, ${day}. Replay past days in order, into an empty catalog.`,
      );
    }
    if (asOf > addDays(today, MOST_DAYS_AHEAD))
      throw invalid('as-of', `--as-of ${asOf} is over a year away.`);
    return asOf;
  }

  private async perform(request: SyncRequest, run: SyncRun): Promise<SyncReport> {
    const { database } = this.platform;
    const before = await readState(database);

    // A pass of its own tells what the new formula moved from what the new data does.
    if (isScoredByOtherFormula(before))
      await rescore(
        database,
        (done) => run.progress(`Applying the new formula: ${done.toLocaleString('en')} CVEs`),
        run.day,
      );
    if (request.job === 'files') await loadPath(run, request.from);
    else await this.askPublishers(run, request.job);
    await this.score(run);
    await sweepSnapshots(database);
    if (await fillBriefs(database, (done) => run.progress(`Indexing: ${done.toLocaleString('en')} CVEs`)))
      await database.vacuum(['cve_search']);

    const after = await readState(database);
    if (after.revision !== before.revision) {
      run.progress('Optimising the database');
      const hasNewRecords = run.outcomes.has('nvd') || run.outcomes.has('cve5');
      await database.vacuum(hasNewRecords ? [...TABLES, ...RECORD_TABLES] : TABLES);
    }
    const { changed } = await queryOne<{ changed: number }>(
      database,
      'SELECT count(DISTINCT cve_key) AS changed FROM cve_change WHERE position > $1',
      [before.lastPosition],
    );
    const feeds = SYNC_ORDER.flatMap((feed) => run.outcomes.get(feed) ?? []);
    const errors = [...run.errors, ...feeds.flatMap((outcome) => outcome.errors)];
    // A few single records do not show that a feed's own load has recovered.
    const judged = feeds.filter((outcome) => request.job !== 'deepEnrichment' || outcome.errors.length > 0);
    await this.noteFeeds(
      run,
      judged.map(({ feed }) => feed),
    );
    await this.journal.end(request.job, changed, errors);
    return { day: after.day, changed, feeds, skipped: run.skipped, errors };
  }

  private async askPublishers(run: SyncRun, job: SyncJobName): Promise<void> {
    const { publishers } = this;
    if (!publishers.any) return void run.errors.push(NOTHING_TO_ASK);
    if (job === 'deepEnrichment') return enrich(run, publishers);
    const { intel } = publishers;
    if (intel) {
      await run.attempt(null, () => pullBundle(run, publishers, intel));
      if (job !== 'fresh') await pullSnapshot(run, publishers, 'vulncheck');
      return;
    }

    const { skipFetchedSince } = run.options;
    const done = skipFetchedSince ? await this.journal.fetchedSince(skipFetchedSince) : [];
    const pull = async (feed: FeedId, step: () => Promise<void>): Promise<void> => {
      if (done.includes(feed)) return;
      await step();
      await run.advanceDay();
      await this.noteFeeds(run, [feed]);
    };
    // KEV and EPSS decide most of a ranking, so they come first. NVD can take hours, so it comes last.
    for (const feed of job === 'fresh' ? FRESH_SNAPSHOTS : DAILY_SNAPSHOTS)
      await pull(feed, () => pullSnapshot(run, publishers, feed));
    await this.score(run);
    const { osv } = publishers.urls;
    if (osv) await pull('osv', () => pullAdvisories(run, publishers, osv));
    if (job === 'quick') return;
    await this.score(run);
    for (const [feed, setting] of job === 'daily' ? KNOWLEDGE_URLS : []) {
      const url = publishers.urls[setting];
      if (url) await pull(feed, () => pullKnowledge(run, publishers, feed, url));
    }
    await this.score(run);
    await pull('cve5', () => pullCve5Delta(run, publishers));
    if (job === 'daily' || publishers.nvdApi)
      await pull('nvd', () => pullNvd({ run, publishers, giveWay: this.keepingKevFresh(run) }));
  }

  /** For long work to call between its steps. */
  private keepingKevFresh(run: SyncRun): () => Promise<void> {
    const { clock } = this.platform;
    let askedAt = clock.now().getTime();
    return async () => {
      if (clock.now().getTime() - askedAt < KEV_EVERY_MS) return;
      askedAt = clock.now().getTime();
      run.outcomes.delete('kev');
      await pullSnapshot(run, this.publishers, 'kev');
      await this.noteFeeds(run, ['kev']);
      await this.score(run);
    };
  }

  private async score(run: SyncRun): Promise<void> {
    await run.advanceDay();
    if (await publishAdvisories(run.database)) await run.database.vacuum(['advisory', 'advisory_package']);
    await linkActors(run);
    await rescore(run.database, (done) => run.progress(`Scoring: ${done.toLocaleString('en')} CVEs`));
  }

  /** Called along the way too, since a first sync is long and its status should not wait for its end. */
  private async noteFeeds(run: SyncRun, feeds: readonly FeedId[]): Promise<void> {
    for (const outcome of feeds.flatMap((feed) => run.outcomes.get(feed) ?? [])) {
      const hasEnded = outcome.succeeded || outcome.errors.length > 0;
      if (hasEnded) await this.journal.noteFeed(outcome, run.isLive);
    }
  }
}
