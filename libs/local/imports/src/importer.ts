import { Injectable } from '@nestjs/common';
import { Estate, type ImportOptions, refusalOfFile } from '@trisage/local/estate';
import { type Caller, requireRole, requireWholeEstate } from '@trisage/local/identity';
import { mappingIdOf, type ParseOptions } from '@trisage/scanner-parsers';
import type { Upload } from '@trisage/server/http';
import { Clock, openScratchFile, Settings } from '@trisage/server/platform';
import { InputError } from '@trisage/text-streams';
import { type ImportQuery, type ImportResult, toImportSummary } from './import.dto';
import { loadInventory } from './load-inventory';
import { CsvMappings } from './mappings/csv-mappings';
import { ReportReader } from './report-reader';

export type FileOptions = ImportOptions &
  Pick<ParseOptions, 'format' | 'maxBytes'> & {
    allowInventory: boolean;
    keepTags?: boolean;
  };

/** Takes a file from either upload route, from a connector, or from `trisage import`. */
@Injectable()
export class Importer {
  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly reader: ReportReader,
    private readonly estate: Estate,
    private readonly mappings: CsvMappings,
  ) {}

  importUpload(
    caller: Caller,
    { file, filename, options }: Upload<ImportQuery>,
    allowInventory: boolean,
  ): Promise<ImportResult> {
    const name = options.filename ?? filename ?? 'upload';
    return this.importFile(caller, file, {
      ...options,
      filename: name,
      maxBytes: this.settings.maxUploadBytes,
      allowInventory,
    });
  }

  async importFile(caller: Caller, { fd }: { fd: number }, options: FileOptions): Promise<ImportResult> {
    const spool = await openScratchFile();
    try {
      return await this.store(caller, { fd, spoolFd: spool.fd }, options);
    } catch (error) {
      // Some limits show only once the file's names are matched with the stored assets.
      throw error instanceof InputError ? refusalOfFile(options.filename, error) : error;
    } finally {
      await spool.close();
    }
  }

  private async store(
    caller: Caller,
    files: { fd: number; spoolFd: number },
    options: FileOptions,
  ): Promise<ImportResult> {
    const { filename, format, maxBytes, allowInventory, dryRun = false } = options;
    const mappings = await this.mappings.list();
    const mapping = options.mapping === undefined ? undefined : await this.mappings.named(options.mapping);
    const request = { ...files, format, mapping, mappings, maxBytes, allowInventory };
    const content = await this.reader.read(filename, request);
    if (!('entries' in content)) {
      const mappingId = mappingIdOf({ scanner: content.format, tool: content.tool });
      const { stored, cves, preview } = await this.estate.importReport(caller, content, {
        ...options,
        mapping: mappings.find(({ id }) => id === mappingId)?.name,
      });
      return {
        ...toImportSummary(stored, dryRun),
        dryRun,
        cves,
        preview,
        inventory: null,
      };
    }
    requireWholeEstate(caller, 'An inventory');
    requireRole(caller, 'triage', "Changing assets' owners and context");
    const { inventory, warnings } = await this.estate.edit(
      caller,
      (edit) => loadInventory(edit, content.entries, options),
      { dryRun },
    );
    return {
      importId: null,
      id: null,
      dryRun,
      filename,
      format: 'inventory',
      scope: null,
      approvedVendor: false,
      uploadedAt: this.clock.now().toISOString(),
      scannedAt: null,
      assets: inventory.created + inventory.updated + inventory.unchanged,
      inventory,
      mapping: null,
      preview: null,
      totalFindings: 0,
      severity: { critical: 0, high: 0, medium: 0, low: 0, info: 0 },
      uniqueCVEs: 0,
      cves: [],
      new: 0,
      unchanged: 0,
      fixed: 0,
      reopened: 0,
      informational: null,
      held: 0,
      keptOpen: 0,
      doubted: 0,
      components: 0,
      notChecked: 0,
      warnings: [...content.warnings, ...warnings],
    };
  }
}
