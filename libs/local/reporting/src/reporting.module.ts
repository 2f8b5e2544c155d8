import { Module } from '@nestjs/common';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { MetricsModule } from '@trisage/local/metrics';
import { TriageModule } from '@trisage/local/triage';
import { CvePdfController } from './cve/cve-pdf.controller';
import { PdfPrinter } from './document/pdf-printer';
import { EstateReader } from './estate/estate-reader';
import { ThreatReader } from './estate/threat-reader';
import { Datasets } from './exports/datasets';
import { ExportsController } from './exports/exports.controller';
import { Letterhead } from './letterhead';
import { Reports } from './reports/reports';
import { ReportsController } from './reports/reports.controller';

@Module({
  imports: [CvesModule, FindingsModule, MetricsModule, TriageModule],
  controllers: [ReportsController, CvePdfController, ExportsController],
  providers: [Reports, Letterhead, EstateReader, ThreatReader, PdfPrinter, Datasets],
})
export class ReportingModule {}
