import { catalogIntel, NO_INTEL, type RankIntel } from '@trisage/local/ranking';
import { catalogServices } from '@trisage/server/catalog';
import type { Settings } from '@trisage/server/platform';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withPlatform } from '@trisage/server/bootstrap';

/** Creating the embedded database takes seconds, and it would only turn out to be empty. */
export function withIntel<T>(settings: Settings, work: (intel: RankIntel) => Promise<T>): Promise<T> {
  if (!settings.databaseUrl && !existsSync(join(settings.dataDir, 'database'))) return work(NO_INTEL);
  return withPlatform(
    (platform) => work(catalogIntel(catalogServices(platform).overlaid, platform.stopping)),
    settings,
  );
}
