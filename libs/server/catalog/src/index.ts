export { Catalog, type CatalogCounts, type CveIntel } from './catalog';
export { type CatalogServices, catalogServices } from './catalog-services';
export { CveFetcher } from './cve-fetcher';
export type { Freshness } from './freshness';
export { SYNC_ORDER, FEED_NAMES, type SyncReport } from './sync/sync-report';
export { SyncScheduler } from './sync/sync-scheduler';
export { type FeedStatus, JOB_STATES, type JobStatus, SyncStatus } from './sync/sync-status';
export { DATA_NOTICE } from './data-notice';
