import { Module } from '@nestjs/common';
import { BoardListeners } from './board-listeners';

@Module({ providers: [BoardListeners], exports: [BoardListeners] })
export class PublishingModule {}
