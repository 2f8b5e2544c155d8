import type { Catalog } from '@trisage/server/catalog';
import type { Platform } from '@trisage/server/platform';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { IntelSource } from '../findings/intel-source';
import { Ledger } from '../ledger/ledger';
import { type ImportResult, toImportResult } from './import.dto';
import { Importer, type ImportOptions } from './importer';
import { ReportReader } from './report-reader';

export type ImportFile = (path: string, options?: Omit<ImportOptions, 'filename'>) => Promise<ImportResult>;

/** Importing for commands, which have files rather than uploads, and no Nest application. */
export async function withFileImporter<T>(
  platform: Platform,
  catalog: Catalog,
  use: (importFile: ImportFile) => Promise<T>,
): Promise<T> {
  const { database, clock } = platform;
  const ledger = new Ledger(platform);
  const reader = new ReportReader();
  const importer = new Importer(database, clock, ledger, reader, new IntelSource(catalog, clock));
  try {
    return await use(async (path, options = {}) => {
      const file = await open(path);
      const stored = await importer
        .import(file, { ...options, filename: basename(path) })
        .finally(() => file.close());
      return toImportResult(stored, options.dryRun);
    });
  } finally {
    await reader.onApplicationShutdown();
    await ledger.idle();
  }
}
