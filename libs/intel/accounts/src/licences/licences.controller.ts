import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  Accounts,
  type Caller,
  CurrentCaller,
  RequiresAdminKey,
  RequiresSession,
} from '@trisage/intel/access';
import { Describe } from '@trisage/server/http';
import { Licences } from './licences';
import { LicenceRequest, LicenceView, toLicenceView } from './licences.dto';

const LOWER = { 409: 'With keep_higher: it gives less than the licence in force.' };

@Controller()
export class LicencesController {
  constructor(
    private readonly licences: Licences,
    private readonly accounts: Accounts,
  ) {}

  @Post('account/licence')
  @ApiTags('Account')
  @RequiresSession()
  @Describe('Applies a licence to the signed-in account', LicenceView, {
    ...LOWER,
    400: 'The licence is damaged, expired or for another address.',
  })
  async applyOwn(
    @Body() { licence, keep_higher }: LicenceRequest,
    @CurrentCaller() { accountId }: Caller,
  ): Promise<LicenceView> {
    const { email } = await this.accounts.byId(accountId);
    return toLicenceView(await this.licences.apply(licence, email, keep_higher));
  }

  @Post('v1/admin/licences')
  @ApiTags('Admin')
  @RequiresAdminKey()
  @Describe('Applies a licence, even before its account exists', LicenceView, {
    ...LOWER,
    400: 'The licence is damaged or expired.',
  })
  async apply(@Body() { licence, keep_higher }: LicenceRequest): Promise<LicenceView> {
    return toLicenceView(await this.licences.apply(licence, undefined, keep_higher));
  }
}
