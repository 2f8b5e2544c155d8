import { Module } from '@nestjs/common';
import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { Allowance } from './answer/allowance';
import { Places } from './answer/places';
import { Writer } from './answer/writer';
import { AssistantController } from './assistant.controller';
import { Analyses } from './features/analyses';
import { Chats } from './features/chats';
import { EstateFacts } from './features/estate-facts';
import { Guides } from './features/guides';
import { Models } from './model/models';
import { StatusController } from './status.controller';

@Module({
  imports: [CvesModule, FindingsModule],
  controllers: [AssistantController, StatusController],
  providers: [Models, Places, Allowance, Writer, EstateFacts, Guides, Analyses, Chats],
})
export class AssistantModule {}
