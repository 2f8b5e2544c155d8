import { Module } from '@nestjs/common';
import { FindingList } from './findings/finding-list';
import { FindingsController } from './findings/findings.controller';
import { IntelSource } from './findings/intel-source';
import { Rescorer } from './findings/rescorer';
import { Importer } from './imports/importer';
import { ReportReader } from './imports/report-reader';
import { ScannerController } from './imports/scanner.controller';
import { Ledger } from './ledger/ledger';

@Module({
  controllers: [ScannerController, FindingsController],
  providers: [Ledger, IntelSource, Rescorer, FindingList, ReportReader, Importer],
})
export class FindingsModule {}
