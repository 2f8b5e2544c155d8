import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { catalogIntel, fileIntel, NO_INTEL, type RankIntel } from '@trisage/local/ranking';
import { withReader } from '@trisage/server/bootstrap';
import { CatalogFile } from '@trisage/server/catalog';
import { Clock, type Settings } from '@trisage/server/platform';

export async function withIntel<T>(
  settings: Settings,
  work: (intel: RankIntel) => Promise<T>,
  { needsAdvisories = false } = {},
): Promise<T> {
  const clock = new Clock();
  if (!settings.databaseUrl) {
    // Creating the embedded database takes seconds, and it would only turn out to be empty.
    if (!existsSync(join(settings.dataDir, 'database'))) return work(NO_INTEL);
    // The file does not hold the advisories' ranges.
    const file = needsAdvisories ? null : await CatalogFile.open(settings.dataDir);
    if (file) return work(fileIntel(file, clock)).finally(() => file.close());
  }
  return withReader(
    (reader, stopping) => work(catalogIntel(new OverlaidCatalog(reader, clock), stopping)),
    settings,
  );
}
