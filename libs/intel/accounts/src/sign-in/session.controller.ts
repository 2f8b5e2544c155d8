import { Body, Controller, Get, Header, Post, Req, Res, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Accounts, type Credentials } from '@trisage/intel/access';
import { Describe } from '@trisage/server/http';
import { Settings } from '@trisage/server/platform';
import { THROTTLED } from '@trisage/server/sessions';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { AccountView, SessionView, toAccountView } from '../account/account.dto';
import { MALFORMED } from '../inputs';
import { Notice } from '../notice.dto';
import { PasswordGuard } from './password.guard';
import { SameOriginGuard } from './same-origin';
import { Sessions } from './sessions';
import { SignInRequest } from './sign-in.dto';

@ApiTags('Account')
@Controller('account')
@UseGuards(SameOriginGuard)
export class SessionController {
  constructor(
    private readonly sessions: Sessions,
    private readonly accounts: Accounts,
    private readonly settings: Settings,
  ) {}

  @Get('session')
  @Header('cache-control', 'no-store')
  @Describe('Says who is signed in, if anyone is', SessionView)
  async show(@Req() request: FastifyRequest): Promise<SessionView> {
    const id = await this.sessions.accountOf(request);
    return {
      account: id === null ? null : toAccountView(await this.accounts.byId(id)),
      sends_mail: this.settings.smtpUrl !== null,
      takes_licences: this.settings.licencePublicKey !== null,
    };
  }

  @Post('sign-in')
  @UseGuards(PasswordGuard)
  @Describe('Starts a session, in a cookie', AccountView, {
    ...MALFORMED,
    ...THROTTLED,
    401: 'The address or the password is wrong.',
  })
  async signIn(
    @Body() _credentials: SignInRequest,
    @Req() request: FastifyRequest & { user: Credentials },
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<AccountView> {
    await this.sessions.signIn(request.user, request, reply);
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
