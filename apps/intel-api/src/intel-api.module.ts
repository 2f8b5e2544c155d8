import { Module } from '@nestjs/common';
import { LookupModule } from '@trisage/intel/lookup';

@Module({ imports: [LookupModule] })
export class IntelApiModule {}
