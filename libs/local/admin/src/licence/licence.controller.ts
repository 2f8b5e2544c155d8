import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe, Field, Input, NullableField, text } from '@trisage/server/http';
import { Licence, LICENCE_LEVELS, type LicenceLevel, type LicenceStanding } from './licence';

class LicenceBody {
  @Input(text(2_000), { required: true }) licence!: string;
}

class LicenceState implements LicenceStanding {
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
    return this.licence.standing();
  }

  @Post()
  @Describe('Applies a licence', LicenceState, { 400: 'It is damaged, expired, or signed with another key.' })
  async apply(@Body() { licence }: LicenceBody): Promise<LicenceState> {
    await this.licence.apply(licence);
    return this.licence.standing();
  }
}
