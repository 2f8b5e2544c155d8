import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate, Fix, OpenFindingsQuery } from '@trisage/local/estate';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { Describe, Field } from '@trisage/server/http';

class FixPage {
  @Field('integer') total!: number;
  @Field('integer', 'Open findings for which no fix is known.') withoutFix!: number;
  @Field([Fix]) fixes!: Fix[];
}

@ApiTags('Findings')
@Controller('api/fixes')
export class FixesController {
  constructor(private readonly estate: Estate) {}

  @Get()
  @Describe('Groups open findings by the action that closes them, the most risk removed first', FixPage, {
    400: 'A filter is malformed.',
  })
  list(@CurrentCaller() caller: Caller, @Query() query: OpenFindingsQuery): Promise<FixPage> {
    return this.estate.read(caller.scope).fixes.page(query);
  }
}
