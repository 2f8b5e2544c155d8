import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe, Field, flag, Input, NullableField, text } from '@trisage/server/http';
import type { Caller } from '../access/caller';
import { CurrentCaller } from '../access/sign-in';
import { Licence, LICENCE_LEVELS, type LicenceLevel, type LicenceStatus } from './licence';

class LicenceBody {
  @Input(text(2_000), { required: true }) licence!: string;
  @Input(flag, { description: 'Refuses a licence that gives less than the one in force.' })
  keepHigher?: boolean;
}

class LicenceState implements LicenceStatus {
  @Field('boolean', 'When false, everything is open.') enforced!: boolean;
  @Field({ oneOf: LICENCE_LEVELS }) level!: LicenceLevel;
  @NullableField('text') email!: string | null;
  @NullableField('day') expires!: string | null;
}

@ApiTags('Configuration')
@Controller('api/config/licence')
export class LicenceController {
  constructor(private readonly licence: Licence) {}

  @Get()
  @Describe('Shows the licence', LicenceState)
  show(): Promise<LicenceState> {
    return this.licence.status();
  }

  @Post()
  @Describe('Applies a licence', LicenceState, {
    400: 'It is damaged, expired, or signed with another key.',
    409: 'With keepHigher: it gives less than the licence in force.',
  })
  async apply(
    @CurrentCaller() caller: Caller,
    @Body() { licence, keepHigher }: LicenceBody,
  ): Promise<LicenceState> {
    await this.licence.apply(caller, licence, keepHigher);
    return this.licence.status();
  }
}
