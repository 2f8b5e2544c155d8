import { Module } from '@nestjs/common';
import { AssetsModule } from '@trisage/local/assets';
import { CvesModule } from '@trisage/local/cves';
import { EstateModule } from '@trisage/local/estate';
import { MetricsModule } from '@trisage/local/metrics';
import { TriageModule } from '@trisage/local/triage';
import { CvePdfController } from './cve/cve-pdf.controller';
import { ThreatReader } from './data/threat-reader';
import { PdfPrinter } from './document/pdf-printer';
import { Datasets } from './exports/datasets';
import { ExportsController } from './exports/exports.controller';
import { ReportHeader } from './report-header';
import { Reports } from './reports/reports';
import { ReportsController } from './reports/reports.controller';

@Module({
  imports: [AssetsModule, CvesModule, EstateModule, MetricsModule, TriageModule],
  controllers: [ReportsController, CvePdfController, ExportsController],
  providers: [Reports, ReportHeader, ThreatReader, PdfPrinter, Datasets],
})
export class ReportingModule {}
