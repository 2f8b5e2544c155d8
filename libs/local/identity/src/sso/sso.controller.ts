import { applyDecorators, Body, Controller, Delete, Get, Post, Query, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import { Describe, Refusals } from '@trisage/server/http';
import { Throttle, THROTTLED } from '@trisage/server/sessions';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Caller } from '../access/caller';
import { Needs } from '../access/roles';
import { CurrentCaller } from '../access/sign-in';
import { type Provider, ProviderSettings } from './provider-settings';
import { SingleSignOn } from './single-sign-on';
import { SsoBody, SsoSettings, SsoStartQuery } from './sso.dto';

function Redirects(summary: string): MethodDecorator {
  return applyDecorators(
    ApiOperation({ summary }),
    ApiResponse({
      status: 303,
      description: 'Onwards, or to the sign-in page, which says what failed.',
      content: {},
    }),
    Refusals({ 429: THROTTLED[429] }),
  );
}

@ApiTags('Signing in')
@Controller()
export class SsoController {
  constructor(
    private readonly settings: ProviderSettings,
    private readonly sso: SingleSignOn,
    private readonly throttle: Throttle,
  ) {}

  @Get('api/config/sso')
  @Needs('admin')
  @Describe('Shows the OpenID Connect provider', SsoSettings)
  async show(@Req() request: FastifyRequest): Promise<SsoSettings> {
    return this.toAnswer(await this.settings.get(), request);
  }

  @Post('api/config/sso')
  @Describe('Sets the provider, and what each of its groups may do', SsoSettings, {
    400: 'A field is malformed, or the provider does not answer.',
  })
  async set(
    @CurrentCaller() caller: Caller,
    @Body() update: SsoBody,
    @Req() request: FastifyRequest,
  ): Promise<SsoSettings> {
    return this.toAnswer(await this.settings.set(caller, update), request);
  }

  @Delete('api/config/sso')
  @Describe("Removes the provider, and ends its users' sessions", SsoSettings, { 404: 'There is none.' })
  async remove(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest): Promise<SsoSettings> {
    await this.settings.remove(caller);
    return this.toAnswer(null, request);
  }

  @Get('auth/sso/start')
  @Redirects('Sends the browser to the provider')
  @Refusals({ 400: 'next is malformed.' })
  async start(
    @Query() { next = '/' }: SsoStartQuery,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.throttle.redirect(request.ip);
    void reply.redirect(await this.sso.begin(next, request, reply), 303);
  }

  @Get('auth/sso/callback')
  @Redirects("Takes the provider's answer, and starts a session")
  async callback(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    await this.throttle.redirect(request.ip);
    void reply.redirect(await this.sso.finish(request, reply), 303);
  }

  private toAnswer(provider: Provider | null, request: FastifyRequest): SsoSettings {
    const redirectUri = this.sso.redirectUriOf(request);
    if (!provider) return { redirectUri, provider };
    const { clientSecret, ...shown } = provider;
    return { redirectUri, provider: { ...shown, clientSecretSet: clientSecret !== null } };
  }
}
