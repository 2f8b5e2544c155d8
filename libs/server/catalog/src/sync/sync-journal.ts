import type { FeedId } from '@trisage/feeds';
import type { Clock, Database } from '@trisage/server/platform';
import type { FeedOutcome } from './sync-report';

/** `files` is `sync --from`; the others ask the publishers. `quick` has no schedule. */
export type SyncJobName = 'fresh' | 'daily' | 'deepEnrichment' | 'quick' | 'files';

export interface JobEntry {
  name: SyncJobName;
  startedAt: string;
  finishedAt: string | null;
  progress: string | null;
  changed: number | null;
  error: string | null;
}

export interface FeedEntry {
  feed: FeedId;
  attemptedAt: string;
  succeededAt: string | null;
  error: string | null;
}

export const INTERRUPTED = 'It was interrupted. The next sync goes on from where it stopped.';
const MOST_ERRORS_STORED = 10;

/** The stored account of each job's and feed's latest run, which every process can read. */
export class SyncJournal {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** The caller holds the sync lock, so a job that is still unfinished died. */
  async begin(name: SyncJobName): Promise<void> {
    const now = this.clock.now();
    await this.database.query(
      'UPDATE sync_job SET finished_at = $1, progress = NULL, error = $2 WHERE finished_at IS NULL',
      [now, INTERRUPTED],
    );
    await this.database.query(
      `INSERT INTO sync_job (name, started_at) VALUES ($1, $2) ON CONFLICT (name)
       DO UPDATE SET started_at = $2, finished_at = NULL, progress = NULL, changed = NULL, error = NULL`,
      [name, now],
    );
  }

  async progress(name: SyncJobName, message: string): Promise<void> {
    await this.database.query('UPDATE sync_job SET progress = $2 WHERE name = $1 AND finished_at IS NULL', [
      name,
      message,
    ]);
  }

  async end(name: SyncJobName, changed: number | null, errors: string[]): Promise<void> {
    await this.database.query(
      'UPDATE sync_job SET finished_at = $2, progress = NULL, changed = $3, error = $4 WHERE name = $1',
      [name, this.clock.now(), changed, errorText(errors)],
    );
  }

  /** `live`: the publisher itself was asked for its latest. */
  async noteFeed({ feed, succeeded, errors }: FeedOutcome, live: boolean): Promise<void> {
    const now = this.clock.now();
    const succeededAt = succeeded && errors.length === 0 ? now : null;
    await this.database.query(
      `INSERT INTO feed_status AS s VALUES ($1, $2, $3, $4, $5) ON CONFLICT (feed) DO UPDATE SET attempted_at = $2,
         succeeded_at = coalesce($3, s.succeeded_at), confirmed_at = coalesce($4, s.confirmed_at), error = $5`,
      [feed, now, succeededAt, live ? succeededAt : null, errorText(errors)],
    );
  }

  /** The feeds whose publishers last answered without a fault, and did so after this time. */
  async fetchedSince(time: Date): Promise<FeedId[]> {
    const rows = await this.database.query<{ feed: FeedId }>(
      'SELECT feed FROM feed_status WHERE error IS NULL AND confirmed_at > $1',
      [time],
    );
    return rows.map(({ feed }) => feed);
  }

  jobs(): Promise<JobEntry[]> {
    return this.database.query(
      `SELECT name, started_at AS "startedAt", finished_at AS "finishedAt", progress, changed, error FROM sync_job`,
    );
  }

  feeds(): Promise<FeedEntry[]> {
    return this.database.query(
      'SELECT feed, attempted_at AS "attemptedAt", succeeded_at AS "succeededAt", error FROM feed_status',
    );
  }
}

function errorText(errors: string[]): string | null {
  // A cause can quote a damaged file, and PostgreSQL refuses the NUL character.
  return errors.slice(0, MOST_ERRORS_STORED).join('\n').replaceAll('\0', '') || null;
}
