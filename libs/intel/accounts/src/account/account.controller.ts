import { Body, Controller, Get, Header, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Accounts, type Caller, CurrentCaller, RequiresSession } from '@trisage/intel/access';
import { Describe } from '@trisage/server/http';
import { MALFORMED } from '../inputs';
import { AccountView, TermsRequest, toAccountView } from './account.dto';

@ApiTags('Account')
@Controller('account')
@RequiresSession()
export class AccountController {
  constructor(private readonly accounts: Accounts) {}

  @Get()
  @Header('cache-control', 'no-store')
  @Describe('Shows the signed-in account', AccountView)
  async show(@CurrentCaller() { accountId }: Caller): Promise<AccountView> {
    return toAccountView(await this.accounts.byId(accountId));
  }

  @Post('terms')
  @Describe('Accepts the API terms', AccountView, MALFORMED)
  async acceptTerms(
    @Body() _terms: TermsRequest,
    @CurrentCaller() { accountId }: Caller,
  ): Promise<AccountView> {
    return toAccountView(await this.accounts.acceptTerms(accountId));
  }
}
