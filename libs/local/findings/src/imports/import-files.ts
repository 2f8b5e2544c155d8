import { actingAs, COMMAND_LINE } from '@trisage/local/admin';
import type { OverlaidCatalog } from '@trisage/server/catalog';
import type { Platform } from '@trisage/server/platform';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { InventoryLoader } from '../assets/inventory-loader';
import { Editor } from '../editing/editor';
import { IntelSource } from '../editing/intel-source';
import { Ledger } from '../ledger/ledger';
import type { ImportResult } from './import.dto';
import { Importer } from './importer';
import { Intake, type IntakeOptions } from './intake';
import { ReportReader } from './report-reader';

export type FileImportOptions = Omit<IntakeOptions, 'filename' | 'maxBytes' | 'allowInventory'>;
export type ImportFile = (path: string, options?: FileImportOptions) => Promise<ImportResult>;

/** Importing for commands, which have files rather than uploads, and no Nest application. */
export async function withFileImporter<T>(
  platform: Platform,
  catalog: OverlaidCatalog,
  use: (importFile: ImportFile) => Promise<T>,
): Promise<T> {
  const { settings, database, clock } = platform;
  const ledger = new Ledger(platform);
  const reader = new ReportReader();
  const editor = new Editor(database, clock, ledger, new IntelSource(catalog, clock));
  const intake = new Intake(settings, clock, reader, new Importer(editor), new InventoryLoader(editor));
  try {
    return await use(async (path, options = {}) => {
      const file = await open(path);
      return actingAs(COMMAND_LINE, () =>
        intake.take(file, { ...options, filename: basename(path), allowInventory: true }),
      ).finally(() => file.close());
    });
  } finally {
    await reader.onApplicationShutdown();
    await ledger.idle();
  }
}
