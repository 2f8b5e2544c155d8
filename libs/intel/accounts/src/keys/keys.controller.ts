import { Body, Controller, Delete, Get, Header, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, RequiresSession } from '@trisage/intel/access';
import { Describe, IdParams } from '@trisage/server/http';
import { MALFORMED } from '../inputs';
import { IssuedKey, IssueKeyRequest, KeyList, KeyView, toIssuedKey, toKeyView } from './keys.dto';
import { OwnKeys } from './own-keys';

const NEW_KEY_REFUSALS = {
  ...MALFORMED,
  403: 'The terms are not accepted, or no tier allows more keys.',
  429: 'Too many keys were made. Retry-After says for how many seconds.',
};

@ApiTags('Account')
@Controller('account/keys')
@RequiresSession()
export class KeysController {
  constructor(private readonly keys: OwnKeys) {}

  @Get()
  @Header('cache-control', 'no-store')
  @Describe("Lists the account's keys", KeyList)
  async list(@CurrentCaller() { accountId }: Caller): Promise<KeyList> {
    return { keys: (await this.keys.list(accountId)).map(toKeyView) };
  }

  @Post()
  @Describe('Issues a key', IssuedKey, { ...NEW_KEY_REFUSALS, 402: 'More active keys need a higher tier.' })
  async issue(
    @Body() { expires_at }: IssueKeyRequest,
    @CurrentCaller() { accountId }: Caller,
  ): Promise<IssuedKey> {
    return toIssuedKey(await this.keys.issue(accountId, expires_at ?? null));
  }

  @Post(':id/rotate')
  @Describe('Replaces a key with a new one of the same expiry', IssuedKey, {
    ...NEW_KEY_REFUSALS,
    404: 'The account has no such active key.',
  })
  async rotate(@Param() { id }: IdParams, @CurrentCaller() { accountId }: Caller): Promise<IssuedKey> {
    return toIssuedKey(await this.keys.rotate(accountId, id));
  }

  @Delete(':id')
  @Describe('Revokes a key', KeyView, { ...MALFORMED, 404: 'The account has no such key.' })
  async revoke(@Param() { id }: IdParams, @CurrentCaller() { accountId }: Caller): Promise<KeyView> {
    return toKeyView(await this.keys.revoke(accountId, id));
  }
}
