import { EPSS_DAYS_KEPT } from '@trisage/backtest';
import { addDays, type Day } from '@trisage/cve-model';
import {
  epssDayOf,
  exploitedListReaders,
  exploitReaders,
  FeedError,
  type FeedFile,
  readEpss,
  readKev,
} from '@trisage/feeds';
import { currentSnapshot, readState, type SnapshotFeed, type StoredSnapshot } from '../store/catalog-state';
import {
  activateSnapshot,
  epssContent,
  factContent,
  type NewSnapshot,
  redateSnapshot,
} from '../store/snapshot-writer';
import { forgetFiles, type PrintedFile, rememberFiles } from './known-files';
import { isSuspiciouslySmaller, newestFirst, shrinkComplaint, supersedes } from './snapshot-rules';
import { FEED_NAMES } from './sync-report';
import type { SyncRun } from './sync-run';

type Content = Omit<NewSnapshot, 'feed' | 'day' | 'releasedAt'>;

interface Candidate extends PrintedFile {
  /** The day that it would be stored under. */
  day: Day;
  /** As published, whatever `--as-of` says. An undated file has the sync's day. */
  issue: { day: Day; releasedAt: string | null; undated: boolean };
  /** `--as-of` left out entries that a later sync will want. */
  clipped: boolean;
  read(): Promise<NewSnapshot>;
}

/** Takes the newest good file of a feed that is published whole. Says whether every file was good. */
export async function loadSnapshotFiles(
  run: SyncRun,
  feed: SnapshotFeed,
  files: readonly PrintedFile[],
): Promise<boolean> {
  const outcome = run.outcome(feed);
  const errorsBefore = outcome.errors.length;
  const candidates: Candidate[] = [];
  for (const printed of files) {
    run.progress(`${FEED_NAMES[feed]}: reading ${printed.file.name}`);
    const candidate = await run.attempt(feed, () => toCandidate(run, feed, printed));
    if (candidate) candidates.push(candidate);
  }

  const spent: Candidate[] = [];
  for (const candidate of candidates.sort((a, b) => newestFirst(a.issue, b.issue))) {
    const isGood = await run.attempt(feed, async () => {
      await consider(run, feed, candidate, spent);
      return true;
    });
    if (isGood) spent.push(candidate);
  }
  outcome.succeeded ||= spent.length > 0;
  await rememberFiles(
    run.database,
    feed,
    spent.filter(({ clipped }) => !clipped),
  );
  return outcome.errors.length === errorsBefore;
}

/** For a snapshot that comes ready to store, as those of a bundle do. */
export async function takeSnapshot(
  run: SyncRun,
  file: FeedFile,
  snapshot: NewSnapshot & { feed: SnapshotFeed },
): Promise<void> {
  const { feed, day, releasedAt, digest } = snapshot;
  const { snapshots } = await readState(run.database);
  if (!snapshots.some((held) => held.feed === feed && held.day === day && held.digest === digest)) {
    const issue = { day, releasedAt, undated: false };
    await consider(
      run,
      feed,
      { file, fingerprint: digest, day, issue, clipped: false, read: async () => snapshot },
      [],
    );
  }
  run.outcome(feed).succeeded = true;
}

/** `better` holds the files of this sync that rank above it and were good. */
async function consider(
  run: SyncRun,
  feed: SnapshotFeed,
  candidate: Candidate,
  better: Candidate[],
): Promise<void> {
  const state = await readState(run.database);
  const held = currentSnapshot(state, feed);
  const isOlder = better.length > 0 || (held !== null && candidate.day < held.day);
  if (isOlder) {
    const fillsGap =
      feed === 'epss' &&
      held !== null &&
      candidate.day < held.day &&
      candidate.day >= addDays(held.day, -EPSS_DAYS_KEPT) &&
      !state.snapshots.some((other) => other.feed === feed && other.day === candidate.day);
    if (fillsGap) await activateSnapshot(run.database, await candidate.read());
    else run.skipped.push({ file: candidate.file.name, reason: 'a newer or equal issue of it is held' });
    return;
  }

  const snapshot = await candidate.read();
  run.outcome(feed).recordsRead = snapshot.entries;
  if (held && !supersedes(snapshot, held)) return;
  // Two days of EPSS that happen to be equal are still two days.
  if (
    held?.digest === snapshot.digest &&
    (feed !== 'epss' || candidate.issue.undated || held.day === snapshot.day)
  ) {
    if (!candidate.issue.undated)
      await redateSnapshot(run.database, held.id, snapshot.day, snapshot.releasedAt);
    return;
  }
  if (held && !run.options.allowShrink) refuseIfShrunken(candidate.file, snapshot, held);
  await forgetFiles(run.database, feed);
  await activateSnapshot(run.database, snapshot);
}

function refuseIfShrunken(file: FeedFile, snapshot: NewSnapshot, held: StoredSnapshot): void {
  if (!isSuspiciouslySmaller(snapshot.entries, held.entries)) return;
  throw new FeedError(file.name, shrinkComplaint(snapshot.entries, held.entries, 'CVEs'));
}

/** Null when `--as-of` rules the file out. */
async function toCandidate(
  run: SyncRun,
  feed: SnapshotFeed,
  printed: PrintedFile,
): Promise<Candidate | null> {
  const { file } = printed;
  const { asOf } = run.options;
  const onSkip = run.onSkipFor(feed);
  const tooLate = (): null => {
    run.skipped.push({ file: file.name, reason: `it is dated after ${asOf}` });
    return null;
  };
  const candidate = (
    ownDay: Day | null,
    content: () => Promise<Content>,
    releasedAt: string | null = null,
  ): Candidate => {
    const day = ownDay ?? run.day;
    const read = async (): Promise<NewSnapshot> => ({ ...(await content()), feed, day, releasedAt });
    return { ...printed, day, issue: { day, releasedAt, undated: ownDay === null }, clipped: false, read };
  };

  if (feed === 'epss') {
    const day = await epssDayOf(file);
    if (asOf && day && day > asOf) return tooLate();
    return candidate(day, async () => {
      const snapshot = await readEpss(file, onSkip);
      return { ...epssContent(snapshot), modelVersion: snapshot.modelVersion };
    });
  }
  if (feed === 'kev') {
    const { day, releasedAt, entries: all } = await readKev(file, onSkip);
    const entries = asOf ? all.filter(({ dateAdded }) => dateAdded <= asOf) : all;
    if (entries.length === 0) return tooLate();
    const content = async (): Promise<Content> => ({
      ...factContent(new Map(entries.map((entry) => [entry.id, entry]))),
      modelVersion: null,
    });
    const clipped = asOf !== undefined && (day > asOf || entries.length < all.length);
    const whole = candidate(day, content, releasedAt);
    if (!clipped) return whole;
    return { ...candidate(day > asOf ? asOf : day, content), issue: whole.issue, clipped };
  }
  if (feed === 'enisa' || feed === 'vulncheck') {
    const { day, byCve } = await exploitedListReaders[feed](file, onSkip);
    const entries = [...byCve].filter(([, { dateAdded }]) => !asOf || dateAdded <= asOf);
    if (entries.length === 0) return tooLate();
    const content = async (): Promise<Content> => ({ ...factContent(entries), modelVersion: null });
    // Stored under a later day than the sync's, one mistyped entry would shut out every issue until then.
    const stored = candidate(run.isLive ? null : day < run.day ? day : run.day, content);
    return { ...stored, issue: { ...stored.issue, day }, clipped: entries.length < byCve.size };
  }
  const { day, byCve } = await exploitReaders[feed](file, onSkip);
  // An index is dated by its latest entry, which may be mistyped or withdrawn. A download needs no such guess.
  return candidate(run.isLive ? null : day, async () => ({ ...factContent(byCve), modelVersion: null }));
}
