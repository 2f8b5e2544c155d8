import { Injectable } from '@nestjs/common';
import { maxBy } from '@trisage/collections';
import {
  AssetDirectory,
  nameAssets,
  newAsset,
  placeReport,
  type PreparedReport,
} from '@trisage/finding-model';
import type { ParseOptions } from '@trisage/scanner-parsers';
import { Clock, Database, queryOne } from '@trisage/server/platform';
import { FindingWriter } from '../findings/finding-writer';
import { IntelSource } from '../findings/intel-source';
import { Ledger } from '../ledger/ledger';
import type { LedgerChange } from '../ledger/ledger-change';
import { assetsLike } from '../store/assets.table';
import { IMPORTS, type StoredImport } from '../store/imports.table';
import { saveFlaws } from '../store/observations.table';
import { ReportReader } from './report-reader';
import { ScanRecorder } from './scan-recorder';

export interface ImportOptions extends ParseOptions {
  filename: string;
  asset?: string;
  scope?: string;
  closeMissing?: boolean;
  dryRun?: boolean;
}

/** Stores reports, each whole or not at all. */
@Injectable()
export class Importer {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly ledger: Ledger,
    private readonly reader: ReportReader,
    private readonly intelSource: IntelSource,
  ) {}

  async import(file: { fd: number }, options: ImportOptions): Promise<StoredImport> {
    const { filename, format, maxBytes, dryRun } = options;
    const report = await this.reader.read(filename, { fd: file.fd, format, maxBytes });
    return this.ledger.change((change) => this.store(change, report, options), { rehearsal: dryRun });
  }

  private async store(
    change: LedgerChange,
    report: PreparedReport,
    options: ImportOptions,
  ): Promise<StoredImport> {
    const { database } = this;
    const receivedAt = await this.uploadTime();
    const reportOptions = { ...options, receivedAt };
    const { covered, warnings } = nameAssets(report, reportOptions);
    const directory = new AssetDirectory(
      await assetsLike(
        database,
        covered.map(({ clue }) => clue),
      ),
    );
    const scans = placeReport(report, covered, reportOptions, directory, (clue) =>
      newAsset(change.nextId('asset'), clue.kind, clue),
    );

    const importId = change.nextId('scan_import');
    await saveFlaws(database, change, [...report.flaws.values()]);
    const recorder = new ScanRecorder(
      database,
      change,
      new FindingWriter(change, this.intelSource, receivedAt),
      {
        importId,
        flaws: new Map(report.flaws),
        mayClose: () => options.closeMissing ?? true,
      },
    );
    await recorder.record(scans);

    const stored: StoredImport = {
      id: importId,
      filename: options.filename,
      format: report.format,
      scope: options.scope ?? report.policy ?? report.format,
      uploadedAt: receivedAt,
      scannedAt:
        maxBy(
          scans.map(({ scan }) => scan.at),
          String,
        ) ??
        report.scannedAt ??
        receivedAt,
      assets: scans.length,
      ...report.summary,
      ...recorder.effects,
      warnings: [...report.warnings, ...warnings],
    };
    await change.insert(IMPORTS, [stored]);
    return stored;
  }

  /** Later than every upload before it, because undated reports are put in order by it. */
  private async uploadTime(): Promise<string> {
    const { time } = await queryOne<{ time: string }>(
      this.database,
      `SELECT greatest($1, max(uploaded_at) + interval '1 millisecond') AS time FROM scan_import`,
      [this.clock.now()],
    );
    return time;
  }
}
