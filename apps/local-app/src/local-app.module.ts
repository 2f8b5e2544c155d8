import { Module } from '@nestjs/common';
import { AdminModule } from '@trisage/local/admin';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';

@Module({ imports: [AdminModule, CvesModule, FindingsModule] })
export class LocalAppModule {}
