import type { Platform } from '@trisage/server/platform';
import { Briefs } from './briefs';
import { Bundler } from './bundle/bundler';
import { Catalog } from './catalog';
import { ChangeLog } from './change-log';
import { CoverageEditor } from './coverage-editor';
import { CveFetcher } from './cve-fetcher';
import { CvePages } from './cve-pages';
import { StableCatalog } from './stable-catalog';
import { CatalogSync } from './sync/catalog-sync';
import { Publishers } from './sync/publishers';
import { SyncScheduler } from './sync/sync-scheduler';
import { SyncStatus } from './sync/sync-status';
import { Actors } from './threats/actors';
import { Chains } from './threats/chains';

export interface CatalogServices {
  catalog: Catalog;
  briefs: Briefs;
  actors: Actors;
  chains: Chains;
  changes: ChangeLog;
  pages: CvePages;
  coverage: CoverageEditor;
  stable: StableCatalog;
  fetcher: CveFetcher;
  bundler: Bundler;
  sync: CatalogSync;
  scheduler: SyncScheduler;
  status: SyncStatus;
}

/** Made once a process and shared by its servers. They are plain classes, so commands need no Nest. */
export function catalogServices(platform: Platform): CatalogServices {
  const publishers = new Publishers(platform.settings, platform.clock, platform.stopping);
  const catalog = new Catalog(platform.database, platform.clock);
  const sync = new CatalogSync(platform, publishers);
  const actors = new Actors(platform.database, catalog);
  const changes = new ChangeLog(platform.database);
  return {
    catalog,
    briefs: new Briefs(platform.database, catalog),
    actors,
    chains: new Chains(platform.database, catalog, actors),
    changes,
    pages: new CvePages(platform.database, catalog, changes),
    coverage: new CoverageEditor(platform.database, platform.clock),
    stable: new StableCatalog(platform.database, sync),
    sync,
    bundler: new Bundler(platform.database),
    fetcher: new CveFetcher(platform, catalog, publishers),
    scheduler: new SyncScheduler(platform, sync, publishers),
    status: new SyncStatus(platform, sync, publishers),
  };
}
