import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { catalogIntel, NO_INTEL, type RankIntel } from '@trisage/local/ranking';
import { withPlatform } from '@trisage/server/bootstrap';
import type { Settings } from '@trisage/server/platform';

/** Creating the embedded database takes seconds, and it would only turn out to be empty. */
export function withIntel<T>(settings: Settings, work: (intel: RankIntel) => Promise<T>): Promise<T> {
  if (!settings.databaseUrl && !existsSync(join(settings.dataDir, 'database'))) return work(NO_INTEL);
  return withPlatform(
    (platform) =>
      work(catalogIntel(new OverlaidCatalog(platform.database, platform.clock), platform.stopping)),
    settings,
  );
}
