import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, Field, IdParams, Input, PageQuery, text } from '@trisage/server/http';
import { Comments } from './comments';

const REFUSALS = { 400: 'A field is missing or malformed.', 404: 'There is no such finding.' };

class CommentBody {
  @Input(text(5_000), { required: true }) text!: string;
}

class Comment {
  @Field('integer') id!: number;
  @Field('integer') findingId!: number;
  @Field('text') author!: string;
  @Field('text') text!: string;
  @Field('time') createdAt!: string;
}

class CommentPage {
  @Field('integer') total!: number;
  @Field([Comment]) comments!: Comment[];
}

@ApiTags('Findings')
@Controller('api/findings/:id/comments')
export class CommentsController {
  constructor(private readonly comments: Comments) {}

  @Get()
  @Describe("Lists a finding's comments, oldest first", CommentPage, REFUSALS)
  list(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Query() page: PageQuery,
  ): Promise<CommentPage> {
    return this.comments.page(caller, id, page);
  }

  @Post()
  @Needs('triage')
  @Describe("Adds a comment in the caller's name", Comment, REFUSALS)
  add(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() body: CommentBody,
  ): Promise<Comment> {
    return this.comments.add(caller, id, body.text);
  }
}
