import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { ActorController } from './actor.controller';
import { ChainController } from './chain.controller';

@Module({ imports: [AccessModule], controllers: [ActorController, ChainController] })
export class ThreatsModule {}
