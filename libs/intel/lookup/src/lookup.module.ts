import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { CveController } from './cve.controller';

@Module({ imports: [AccessModule], controllers: [CveController] })
export class LookupModule {}
