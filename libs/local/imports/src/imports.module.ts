import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { TriageModule } from '@trisage/local/triage';
import { ScanUploads } from './defectdojo/scan-uploads';
import { ScanController } from './defectdojo/scan.controller';
import { BomUploads } from './dependency-track/bom-uploads';
import { BomController } from './dependency-track/bom.controller';
import { ImportDetails } from './import-details';
import { Importer } from './importer';
import { ImportsController } from './imports.controller';
import { CsvMappings } from './mappings/csv-mappings';
import { MappingsController } from './mappings/mappings.controller';
import { ReportReader } from './report-reader';

@Module({
  imports: [EstateModule, TriageModule],
  controllers: [ImportsController, MappingsController, BomController, ScanController],
  providers: [ReportReader, BomUploads, ScanUploads, Importer, ImportDetails, CsvMappings],
  exports: [Importer],
})
export class ImportsModule {}
