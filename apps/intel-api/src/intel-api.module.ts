import { Module } from '@nestjs/common';
import { LookupModule } from '@trisage/intel/lookup';
import { ThreatsModule } from '@trisage/intel/threats';

@Module({ imports: [LookupModule, ThreatsModule] })
export class IntelApiModule {}
