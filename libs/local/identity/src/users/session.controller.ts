import {
  Body,
  type CanActivate,
  Controller,
  type ExecutionContext,
  Get,
  Injectable,
  Post,
  Req,
  Res,
  UseGuards,
} from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe } from '@trisage/server/http';
import { requireSameOrigin, Throttle, THROTTLED } from '@trisage/server/sessions';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ProviderSettings } from '../sso/provider-settings';
import { Passwords } from './passwords';
import { UserSessions } from './user-sessions';
import { InvitationBody, SignedIn, SignInBody, SignInMethods } from './users.dto';

const REFUSALS = { 400: 'A field is missing or malformed.', ...THROTTLED };

/** Another site must not sign a visitor in or out either. */
@Injectable()
class SameOriginGuard implements CanActivate {
  constructor(private readonly sessions: UserSessions) {}

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    requireSameOrigin(request, this.sessions.consoleUrlOf(request));
    return true;
  }
}

@ApiTags('Signing in')
@Controller('auth')
@UseGuards(SameOriginGuard)
export class SessionController {
  constructor(
    private readonly passwords: Passwords,
    private readonly sessions: UserSessions,
    private readonly provider: ProviderSettings,
    private readonly throttle: Throttle,
  ) {}

  @Get('methods')
  @Describe('Says how people can sign in, besides with a token', SignInMethods)
  async methods(): Promise<SignInMethods> {
    return { password: await this.passwords.inUse(), sso: (await this.provider.get()) !== null };
  }

  @Post('sign-in')
  @Describe('Starts a session, in a cookie', SignedIn, {
    ...REFUSALS,
    401: 'The address or the password is wrong.',
  })
  async signIn(
    @Body() { email, password }: SignInBody,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SignedIn> {
    // Prefixed, so that the portal's account of the same address is counted apart.
    await this.throttle.attempt('signIn', request.ip, `console ${email}`);
    const user = await this.passwords.check(email, password);
    await this.sessions.start(user, request, reply);
    return { name: user.name };
  }

  @Post('invitation')
  @Describe("Sets the password with an invitation's token, and starts a session", SignedIn, REFUSALS)
  async accept(
    @Body() { token, password }: InvitationBody,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SignedIn> {
    await this.throttle.token(request.ip);
    const user = await this.passwords.accept(token, password);
    await this.sessions.start(user, request, reply);
    return { name: user.name };
  }

  @Post('sign-out')
  @Describe('Ends the session, if there is one', SignedIn, { 403: THROTTLED[403] })
  async signOut(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SignedIn> {
    await this.sessions.end(request, reply);
    return { name: null };
  }
}
