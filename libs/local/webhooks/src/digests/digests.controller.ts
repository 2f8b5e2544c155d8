import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, IdParams } from '@trisage/server/http';
import { Digest, DigestBody, DigestList, DigestPreview, DigestQuery } from './digest.dto';
import { Digests } from './digests';

const MALFORMED = { 400: 'A field is malformed, the team is unknown, or the digest cannot go there.' };
const UNKNOWN = { 404: 'There is no such digest or webhook.' };

@ApiTags('Webhooks')
@Controller('api/digests')
@Needs('admin')
export class DigestsController {
  constructor(private readonly digests: Digests) {}

  @Get()
  @Describe("Lists the teams' weekly digests", DigestList)
  list(): Promise<DigestList> {
    return this.digests.list();
  }

  @Get('preview')
  @Describe("Shows a team's digest of the last seven days", DigestPreview, MALFORMED)
  preview(@Query() { team }: DigestQuery): Promise<DigestPreview> {
    return this.digests.preview(team);
  }

  @Post()
  @Describe('Gives a team a weekly digest, by mail or to a webhook', Digest, { ...MALFORMED, ...UNKNOWN })
  create(@CurrentCaller() caller: Caller, @Body() given: DigestBody): Promise<Digest> {
    return this.digests.save(caller, given);
  }

  @Post(':id')
  @Describe("Replaces a digest's settings", Digest, { ...MALFORMED, ...UNKNOWN })
  replace(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() given: DigestBody,
  ): Promise<Digest> {
    return this.digests.save(caller, given, id);
  }

  @Post(':id/send')
  @Describe('Sends it now, besides the weekly one', Digest, UNKNOWN)
  send(@Param() { id }: IdParams): Promise<Digest> {
    return this.digests.sendNow(id);
  }

  @Delete(':id')
  @Describe('Deletes a digest', Digest, UNKNOWN)
  delete(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Digest> {
    return this.digests.delete(caller, id);
  }
}
