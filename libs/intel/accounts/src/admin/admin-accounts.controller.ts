import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Accounts, RequiresAdminKey } from '@trisage/intel/access';
import { Describe } from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import { AccountView, toAccountView } from '../account/account.dto';
import { MALFORMED } from '../inputs';
import { AccountList, AccountsQuery, EntitlementRequest, LimitsRequest, TierRequest } from './admin.dto';

const REFUSALS = { ...MALFORMED, 404: 'The address has no account.' };

@ApiTags('Admin')
@Controller('v1/admin/accounts')
@RequiresAdminKey()
export class AdminAccountsController {
  constructor(private readonly accounts: Accounts) {}

  @Get()
  @Describe('Lists the accounts', AccountList, REFUSALS)
  async list(@Query() { email, cursor, limit = 100 }: AccountsQuery): Promise<AccountList> {
    const found = email ? [await this.accounts.byEmail(email)] : await this.accounts.list(cursor, limit + 1);
    const accounts = found.slice(0, limit).map(toAccountView);
    return { accounts, next_cursor: found.length > limit ? String(accounts.at(-1)?.id) : null };
  }

  @Post('tier')
  @Describe("Sets an account's base tier", AccountView, REFUSALS)
  async setTier(@Body() { email, tier }: TierRequest): Promise<AccountView> {
    return toAccountView(await this.accounts.setTier(email, tier));
  }

  @Post('limits')
  @Describe("Sets an account's contract limits", AccountView, REFUSALS)
  async setLimits(
    @Body() { email, per_minute: perMinute, per_day: perDay }: LimitsRequest,
  ): Promise<AccountView> {
    if (perMinute === undefined && perDay === undefined)
      throw invalid('per_minute', 'Send per_minute, per_day or both.');
    return toAccountView(await this.accounts.setLimits(email, { perMinute, perDay }));
  }

  @Post('entitlements')
  @Describe('Grants an add-on, or takes it away', AccountView, REFUSALS)
  async entitle(@Body() { email, entitlement, granted = true }: EntitlementRequest): Promise<AccountView> {
    return toAccountView(await this.accounts.entitle(email, entitlement, granted));
  }
}
