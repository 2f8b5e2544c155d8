import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { TriageModule } from '@trisage/local/triage';
import { ImportDetails } from './import-details';
import { Importer } from './importer';
import { ImportsController } from './imports.controller';
import { ReportReader } from './report-reader';

@Module({
  imports: [EstateModule, TriageModule],
  controllers: [ImportsController],
  providers: [ReportReader, Importer, ImportDetails],
})
export class ImportsModule {}
