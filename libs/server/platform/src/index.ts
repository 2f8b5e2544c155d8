export { Clock } from './clock';
export type { Env } from './config/env-reader';
export { FEED_URL_SETTINGS, type FeedUrlName, Settings } from './config/settings';
export type { Lock } from './database/backend';
export { type Columns, insertRows, rowsAsSelect } from './database/bulk-rows';
export { Conditions } from './database/conditions';
export { Database } from './database/database';
export { queryOne, type Sql } from './database/sql';
export { invalid, messageOf, notFound, Refusal, type RefusalKind } from './errors';
export { Jobs, nextTimeOf } from './jobs';
export type { Log } from './log';
export { Mutex } from './mutex';
export { packageFile, workerFile } from './package-files';
export { Platform } from './platform';
export { openScratchFile } from './scratch-file';
export { productVersion } from './version';
export { andThen, Leases } from './leases';
export { openLicence } from './signed-licence';
export { Follower } from './follower';
export { readPrivateKey, readPublicKey } from './signing-keys';
export {
  ArchiveError,
  type ArchiveHead,
  checkArchive,
  entriesOf,
  isArchive,
  withSeal,
  writeArchive,
} from './archive';
export { knownMigrations, type Migration } from './database/migrate';
