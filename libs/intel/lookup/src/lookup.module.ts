import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { CveController } from './cve.controller';
import { RecordCache } from './record-cache';

@Module({ imports: [AccessModule], controllers: [CveController], providers: [RecordCache] })
export class LookupModule {}
