import { Module } from '@nestjs/common';
import { AdminModule } from '@trisage/local/admin';
import { AssistantModule } from '@trisage/local/assistant';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';

@Module({ imports: [AdminModule, AssistantModule, CvesModule, FindingsModule] })
export class LocalAppModule {}
