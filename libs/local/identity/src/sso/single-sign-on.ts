import { Injectable } from '@nestjs/common';
import { SecretBox } from '@trisage/server/delivery';
import { Platform } from '@trisage/server/platform';
import { Cookie } from '@trisage/server/sessions';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { UserSessions } from '../users/user-sessions';
import { groupsIn } from './group-mapping';
import { type Checks, explain, OpenId } from './openid';
import { ProviderSettings } from './provider-settings';
import { type Denial, ProviderUsers } from './provider-users';

const ATTEMPT_SECONDS = 600;

/** Sealed in a cookie, so that any replica can take the provider's answer. */
interface Attempt extends Checks {
  expiresAt: string;
  /** A path of the console. */
  next: string;
}

/** The console has the words for each, so that a link cannot put its own on the sign-in page. */
type Failure = Denial | 'unavailable' | 'expired' | 'invalid';

/** Both steps return where the browser goes next. */
@Injectable()
export class SingleSignOn {
  private readonly box: SecretBox;

  constructor(
    private readonly platform: Platform,
    private readonly settings: ProviderSettings,
    private readonly users: ProviderUsers,
    private readonly sessions: UserSessions,
  ) {
    this.box = new SecretBox(platform.secretKey);
  }

  redirectUriOf(request: FastifyRequest): string {
    return `${this.sessions.consoleUrlOf(request)}/auth/sso/callback`;
  }

  async begin(next: string, request: FastifyRequest, reply: FastifyReply): Promise<string> {
    const provider = await this.settings.get();
    if (!provider) return this.fail('unavailable', 'It is not set up.');
    try {
      const openId = await OpenId.discover(provider, this.platform.settings);
      const { url, checks } = await openId.begin(this.redirectUriOf(request), provider.scopes);
      const attempt: Attempt = {
        ...checks,
        next,
        expiresAt: this.platform.clock.timestamp(ATTEMPT_SECONDS * 1000),
      };
      this.cookieOf(request).set(
        reply,
        this.box.seal(JSON.stringify(attempt)).toString('base64url'),
        ATTEMPT_SECONDS,
      );
      return url;
    } catch (error) {
      return this.fail('unavailable', explain(error));
    }
  }

  async finish(request: FastifyRequest, reply: FastifyReply): Promise<string> {
    const attempt = this.takeAttempt(request, reply);
    const provider = await this.settings.get();
    if (!attempt || !provider) return this.fail('expired', 'This browser began no sign-in lately.');
    const callback = new URL(this.redirectUriOf(request));
    callback.search = new URL(request.url, callback).search;
    const claims = await OpenId.discover(provider, this.platform.settings)
      .then((openId) => openId.finish(callback, attempt, provider.groupsClaim))
      .catch(explain);
    if (typeof claims === 'string') return this.fail('invalid', claims);
    const user = await this.users.admit(claims, provider);
    if (typeof user === 'string')
      return this.fail(
        user,
        `${claims.sub} has the groups ${JSON.stringify(groupsIn(claims, provider.groupsClaim))}.`,
      );
    await this.sessions.start(user, request, reply);
    return attempt.next;
  }

  private takeAttempt(request: FastifyRequest, reply: FastifyReply): Attempt | null {
    const cookie = this.cookieOf(request);
    const opened = this.box.open(Buffer.from(cookie.read(request) ?? '', 'base64url'));
    cookie.clear(reply);
    const attempt = opened === null ? null : (JSON.parse(opened) as Attempt);
    return attempt && attempt.expiresAt > this.platform.clock.timestamp() ? attempt : null;
  }

  private cookieOf(request: FastifyRequest): Cookie {
    return new Cookie('trisage_sso', this.sessions.consoleUrlOf(request));
  }

  private fail(failure: Failure, detail: string): string {
    this.platform.log.warn({ failure, detail }, 'A single sign-on was refused');
    return `/?refused=${failure}`;
  }
}
