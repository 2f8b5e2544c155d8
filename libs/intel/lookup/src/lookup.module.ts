import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { CveRoute } from './cve-route';
import { CveController } from './cve.controller';
import { RecordCache } from './record-cache';

@Module({ imports: [AccessModule], controllers: [CveController], providers: [RecordCache, CveRoute] })
export class LookupModule {}
