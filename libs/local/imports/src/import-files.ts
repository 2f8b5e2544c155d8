import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { Estate } from '@trisage/local/estate';
import { COMMAND_LINE } from '@trisage/local/identity';
import type { OverlaidCatalog } from '@trisage/local/overlay';
import type { Platform } from '@trisage/server/platform';
import type { ImportResult } from './import.dto';
import { type FileOptions, Importer } from './importer';
import { CsvMappings } from './mappings/csv-mappings';
import { ReportReader } from './report-reader';

export type FileImportOptions = Omit<FileOptions, 'filename' | 'maxBytes' | 'allowInventory'>;
export type ImportFile = (path: string, options?: FileImportOptions) => Promise<ImportResult>;

/** Importing for commands, which have files rather than uploads, and no Nest application. */
export async function withFileImporter<T>(
  platform: Platform,
  catalog: OverlaidCatalog,
  use: (importFile: ImportFile) => Promise<T>,
): Promise<T> {
  const estate = new Estate(platform, catalog);
  const reader = new ReportReader();
  const mappings = new CsvMappings(platform.database, platform.clock, estate);
  const importer = new Importer(platform.settings, platform.clock, reader, estate, mappings);
  try {
    return await use(async (path, options = {}) => {
      const file = await open(path);
      return importer
        .importFile(COMMAND_LINE, file, { ...options, filename: basename(path), allowInventory: true })
        .finally(() => file.close());
    });
  } finally {
    await reader.onApplicationShutdown();
    await estate.onApplicationShutdown();
  }
}
