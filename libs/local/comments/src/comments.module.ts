import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { Comments } from './comments';
import { CommentsController } from './comments.controller';

@Module({ imports: [EstateModule], controllers: [CommentsController], providers: [Comments] })
export class CommentsModule {}
