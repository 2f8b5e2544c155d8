import { createParamDecorator, type ExecutionContext, Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { bearerOf } from '@trisage/server/http';
import { Refusal } from '@trisage/server/platform';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Passport } from 'passport';
import { Strategy } from 'passport-custom';
import { UserSessions } from '../users/user-sessions';
import { type Caller, LOCAL_USER } from './caller';
import { Deployment } from './deployment';
import { requireLoopbackPeer, requireLocalOrigin } from './local-mode';
import { NamedTokens, TOKEN_PREFIX } from './named-tokens';
import { OwnerToken } from './owner-token';

const callers = new WeakMap<FastifyRequest, Caller>();

/** Undefined on the routes that are open to all. */
export function callerOf(request: FastifyRequest): Caller | undefined {
  return callers.get(request);
}

/** Hands a controller its caller. A route without one fails, rather than acting for anybody. */
export const CurrentCaller = createParamDecorator((_: unknown, context: ExecutionContext): Caller => {
  const request = context.switchToHttp().getRequest<FastifyRequest>();
  const caller = callerOf(request);
  if (!caller) throw authRequired(request);
  return caller;
});

export function isGuarded(path: string): boolean {
  return /^\/(api|metrics)(\/|\?|$)/.test(path);
}

/** Finds out who is calling, before any of the body is read. */
@Injectable()
export class SignIn implements OnModuleInit {
  private readonly passport = new Passport().use(
    'token',
    new Strategy((request, done) => {
      this.callerWith(request as unknown as FastifyRequest).then((caller) => done(null, caller), done);
    }),
  );

  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly deployment: Deployment,
    private readonly owner: OwnerToken,
    private readonly tokens: NamedTokens,
    private readonly sessions: UserSessions,
  ) {}

  onModuleInit(): void {
    this.adapterHost.httpAdapter
      .getInstance<FastifyInstance>()
      .addHook('onRequest', (request) => this.admit(request));
  }

  private async admit(request: FastifyRequest): Promise<void> {
    // The matched route decides, since a path can be spelt in many ways.
    const isOpen = !isGuarded(request.routeOptions.url ?? '') && !isGuarded(request.url);
    if (isOpen) return this.admitToOpenRoute(request);
    const { mode } = await this.deployment.state();
    if (mode === 'local') requireLocalClient(request);
    callers.set(request, mode === 'local' ? LOCAL_USER : await this.authenticate(request));
  }

  /** These must answer while the database does not, so it is asked only before a refusal. */
  private async admitToOpenRoute(request: FastifyRequest): Promise<void> {
    try {
      if (this.deployment.lastKnownMode() === 'local') requireLocalClient(request);
    } catch (refusal) {
      // Another process may have changed the mode.
      if ((await this.deployment.state()).mode === 'local') throw refusal;
    }
  }

  private authenticate(request: FastifyRequest): Promise<Caller> {
    return new Promise((resolve, reject) => {
      const middleware = this.passport.authenticate('token', (error: unknown, caller: Caller | false) =>
        caller ? resolve(caller) : reject(error ?? authRequired(request)),
      ) as (request: FastifyRequest, response: null, next: (error: unknown) => void) => void;
      middleware(request, null, reject);
    });
  }

  private async callerWith(request: FastifyRequest): Promise<Caller | null> {
    const token = tokenOf(request);
    if (token.startsWith(TOKEN_PREFIX)) return this.tokens.callerWith(token);
    // A bearer token that comes with a session may be a proxy's own.
    const user = request.headers['x-access-token'] ? null : await this.sessions.callerOf(request);
    return user ?? (token === '' ? null : this.owner.callerWith(token, request.ip));
  }
}

function requireLocalClient(request: FastifyRequest): void {
  // The two differ behind a trusted proxy.
  for (const address of [request.socket.remoteAddress, request.ip]) requireLoopbackPeer(address);
  requireLocalOrigin(request);
}

function tokenOf({ headers }: FastifyRequest): string {
  // A proxy in front may use Authorization for itself.
  const own = String(headers['x-access-token'] ?? headers['x-api-key'] ?? '');
  // DefectDojo's clients call the scheme Token.
  return own || bearerOf(headers.authorization?.replace(/^Token /i, 'Bearer '));
}

function authRequired(request: FastifyRequest): Refusal {
  const message = tokenOf(request)
    ? 'This token is wrong, revoked or expired.'
    : 'Send your token as "Authorization: Bearer …" or as "X-Access-Token: …".';
  return new Refusal('unauthenticated', message, null, { fields: { code: 'AUTH_REQUIRED' } });
}
