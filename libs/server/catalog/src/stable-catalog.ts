import { cveIdOfKey, type Day } from '@trisage/cve-model';
import { type Database, queryOne } from '@trisage/server/platform';
import { currentSnapshot, readState } from './store/catalog-state';
import { needsRescore } from './store/rescore';
import type { CatalogSync } from './sync/catalog-sync';
import { INTERRUPTED } from './sync/sync-journal';
import { ACTORS_BUILT_FROM, readMark } from './sync/sync-marks';

/** Tells one state of the catalog from another. */
export interface CatalogVersion {
  day: Day;
  revision: number;
  lastPosition: number;
  epssModel: string | null;
  /** Changes with what is known about actors and indicators. */
  actorsVersion: string;
  /** When the latest sync ended. Fetching one CVE is not a sync. */
  syncedAt: string | null;
}

/** The catalog between syncs, for those who publish from it. */
export class StableCatalog {
  constructor(
    private readonly database: Database,
    private readonly sync: CatalogSync,
  ) {}

  /** Null before the first sync, and while scores are behind. It takes no lock, so a sync may be running. */
  async catalogVersion(): Promise<CatalogVersion | null> {
    const state = await readState(this.database);
    if (state.day === null || needsRescore(state)) return null;
    const { syncedAt } = await queryOne<{ syncedAt: string | null }>(
      this.database,
      'SELECT max(finished_at) AS "syncedAt" FROM sync_job',
    );
    return {
      day: state.day,
      revision: state.revision,
      lastPosition: state.lastPosition,
      epssModel: currentSnapshot(state, 'epss')?.modelVersion ?? null,
      actorsVersion: (await readMark(this.database, ACTORS_BUILT_FROM)) ?? '',
      syncedAt,
    };
  }

  /** Does short work, in one process at a time, while no sync can start. Null if one is running or half done. */
  hold<T>(work: (catalogVersion: CatalogVersion) => Promise<T> | T): Promise<T | null> {
    // Publishers queue here, so that they do not mistake each other for a sync.
    return this.database.withLock('settled-catalog', async () => {
      const lock = await this.sync.tryLock();
      if (!lock) return null;
      try {
        const catalogVersion = await this.catalogVersion();
        return catalogVersion && !(await this.isHalfDone()) ? await work(catalogVersion) : null;
      } finally {
        await lock.release();
      }
    });
  }

  /** The highest score first, and without rejected ones, as in every list. */
  async actIds(): Promise<string[]> {
    const rows = await this.database.query<{ key: number }>(
      `SELECT cve_key AS key FROM cve_score WHERE band = 'ACT' AND NOT rejected
       ORDER BY score DESC, epss DESC NULLS LAST, cve_key`,
    );
    return rows.map(({ key }) => cveIdOfKey(key));
  }

  /** Scores can be up to date and records still missing: a sync scores KEV and EPSS before it asks NVD. */
  private async isHalfDone(): Promise<boolean> {
    const { wasCutShort, awaitsNvd } = await queryOne<{ wasCutShort: boolean | null; awaitsNvd: boolean }>(
      this.database,
      `SELECT
         -- A network sync that threw has no count of changes. One from files mostly throws for a wrong path.
         (SELECT finished_at IS NULL OR error = $1 OR (changed IS NULL AND name <> 'files')
          FROM sync_job WHERE name <> 'deepEnrichment' ORDER BY started_at DESC LIMIT 1) AS "wasCutShort",
         EXISTS (SELECT FROM feed_status WHERE feed = 'nvd' AND error IS NOT NULL)
           AND NOT EXISTS (SELECT FROM cve_source) AS "awaitsNvd"`,
      [INTERRUPTED],
    );
    return wasCutShort === true || awaitsNvd;
  }
}
