import { Module } from '@nestjs/common';
import { AssetsModule } from '@trisage/local/assets';
import { CvesModule } from '@trisage/local/cves';
import { EstateModule } from '@trisage/local/estate';
import { FreeQuota } from './answer/free-quota';
import { Slots } from './answer/slots';
import { Writer } from './answer/writer';
import { AssistantController } from './assistant.controller';
import { Analyses } from './features/analyses';
import { Chats } from './features/chats';
import { Guides } from './features/guides';
import { Models } from './model/models';
import { StatusController } from './status.controller';

@Module({
  imports: [AssetsModule, CvesModule, EstateModule],
  controllers: [AssistantController, StatusController],
  providers: [Models, Slots, FreeQuota, Writer, Guides, Analyses, Chats],
})
export class AssistantModule {}
