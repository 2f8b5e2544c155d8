import { Body, Controller, Post, Req, Res, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe } from '@trisage/server/http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { AccountView, toAccountView } from '../account/account.dto';
import { Accounts } from '../account/accounts';
import { MALFORMED } from '../inputs';
import { Notice } from '../notice.dto';
import { PasswordGuard } from './password.guard';
import { SameOriginGuard } from './same-origin';
import { type Proof, Sessions } from './sessions';
import { SignInRequest } from './sign-in.dto';
import { THROTTLED } from './throttle';

@ApiTags('Account')
@Controller('account')
@UseGuards(SameOriginGuard)
export class SessionController {
  constructor(
    private readonly sessions: Sessions,
    private readonly accounts: Accounts,
  ) {}

  @Post('sign-in')
  @UseGuards(PasswordGuard)
  @Describe('Starts a session, in a cookie', AccountView, {
    ...MALFORMED,
    ...THROTTLED,
    401: 'The address or the password is wrong.',
  })
  async signIn(
    @Body() _credentials: SignInRequest,
    @Req() request: FastifyRequest & { user: Proof },
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<AccountView> {
    await this.sessions.start(request.user, request, reply);
    return toAccountView(await this.accounts.byId(request.user.accountId));
  }

  @Post('sign-out')
  @Describe('Ends the session, if there is one', Notice, { 403: THROTTLED[403] })
  async signOut(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Notice> {
    await this.sessions.end(request, reply);
    return { message: 'You are signed out.' };
  }
}
