import { Body, Controller, Get, Header, Ip, Post, Query, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe } from '@trisage/server/http';
import { Throttle, THROTTLED } from '@trisage/server/sessions';
import { MALFORMED } from '../inputs';
import { Notice } from '../notice.dto';
import { MailTokens } from './mail-tokens';
import { Registration } from './registration';
import { SameOriginGuard } from './same-origin';
import { EmailRequest, ResetRequest, SignUpRequest, TokenQuery } from './sign-in.dto';

const TOKEN_REFUSALS = {
  ...THROTTLED,
  400: 'A field is malformed, or the token is unknown, used or expired.',
};

@ApiTags('Account')
@Controller('account')
@UseGuards(SameOriginGuard)
export class RegistrationController {
  constructor(
    private readonly registration: Registration,
    private readonly tokens: MailTokens,
    private readonly throttle: Throttle,
  ) {}

  @Post('sign-up')
  @Describe('Sends a link that makes the account', Notice, { ...MALFORMED, ...THROTTLED })
  async signUp(@Body() { email, password }: SignUpRequest, @Ip() ip: string): Promise<Notice> {
    await this.throttle.attempt('mail', ip, email);
    await this.registration.signUp(email, password);
    return { message: 'A link is on its way to this address. Open it to go on.' };
  }

  @Post('verify')
  @Describe('Verifies the address, and makes its account', Notice, TOKEN_REFUSALS)
  async confirm(@Body() { token }: TokenQuery, @Ip() ip: string): Promise<Notice> {
    await this.throttle.token(ip);
    await this.registration.verify(token);
    return { message: 'The address is verified. You can sign in now.' };
  }

  @Get('verify')
  @Header('cache-control', 'no-store')
  @Describe('The same, with the token in the query', Notice, TOKEN_REFUSALS)
  verify(@Query() query: TokenQuery, @Ip() ip: string): Promise<Notice> {
    return this.confirm(query, ip);
  }

  @Post('forgot-password')
  @Describe('Sends a link for choosing a new password', Notice, { ...MALFORMED, ...THROTTLED })
  async forgotPassword(@Body() { email }: EmailRequest, @Ip() ip: string): Promise<Notice> {
    await this.throttle.attempt('mail', ip, email);
    await this.registration.askForReset(email);
    return { message: 'If this address has an account, a link is on its way to it.' };
  }

  @Get('reset-password')
  @Header('cache-control', 'no-store')
  @Describe('Checks a reset link without using it up', Notice, TOKEN_REFUSALS)
  async checkReset(@Query() { token }: TokenQuery, @Ip() ip: string): Promise<Notice> {
    await this.throttle.token(ip);
    await this.tokens.check('reset', token);
    return { message: 'POST {"token", "password"} to /account/reset-password, with the token of this link.' };
  }

  @Post('reset-password')
  @Describe('Sets a new password, and ends every session', Notice, TOKEN_REFUSALS)
  async reset(@Body() { token, password }: ResetRequest, @Ip() ip: string): Promise<Notice> {
    await this.throttle.token(ip);
    await this.registration.reset(token, password);
    return { message: 'The password is set. You can sign in now.' };
  }
}
