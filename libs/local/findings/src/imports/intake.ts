import { Injectable } from '@nestjs/common';
import { requireRole } from '@trisage/local/admin';
import type { ParseOptions } from '@trisage/scanner-parsers';
import type { Upload } from '@trisage/server/http';
import { Clock, Settings } from '@trisage/server/platform';
import { InventoryLoader } from '../assets/inventory-loader';
import { type ImportQuery, type ImportResult, toImportSummary } from './import.dto';
import { Importer, type ImportOptions } from './importer';
import { ReportReader } from './report-reader';

export type IntakeOptions = ImportOptions & ParseOptions & { allowInventory: boolean };

/** Takes a file from any door: the two upload routes, or `trisage import`. */
@Injectable()
export class Intake {
  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly reader: ReportReader,
    private readonly importer: Importer,
    private readonly inventory: InventoryLoader,
  ) {}

  takeUpload(
    { file, filename, options }: Upload<ImportQuery>,
    allowInventory: boolean,
  ): Promise<ImportResult> {
    const name = options.filename ?? filename ?? 'upload';
    return this.take(file, {
      ...options,
      filename: name,
      maxBytes: this.settings.maxUploadBytes,
      allowInventory,
    });
  }

  async take({ fd }: { fd: number }, options: IntakeOptions): Promise<ImportResult> {
    const { filename, format, maxBytes, allowInventory, dryRun = false } = options;
    const content = await this.reader.read(filename, { fd, format, maxBytes, allowInventory });
    if (!('entries' in content)) {
      const stored = await this.importer.import(content, options);
      return { ...toImportSummary(stored, dryRun), dryRun, cves: content.summary.cves };
    }
    requireRole('triage', "Changing assets' owners and context");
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
      assets: await this.inventory.load(content.entries, dryRun),
      totalFindings: 0,
      severity: { critical: 0, high: 0, medium: 0, low: 0, info: 0 },
      uniqueCVEs: 0,
      cves: [],
      new: 0,
      unchanged: 0,
      fixed: 0,
      reopened: 0,
      held: 0,
      keptOpen: 0,
      doubted: 0,
      warnings: content.warnings,
    };
  }
}
