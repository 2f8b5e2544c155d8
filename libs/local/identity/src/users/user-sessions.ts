import { Injectable } from '@nestjs/common';
import { Platform, Refusal } from '@trisage/server/platform';
import { SessionStore } from '@trisage/server/sessions';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { IsNull } from 'typeorm';
import { type Caller, userPrincipal } from '../access/caller';
import { scopeOf } from '../access/teams';
import { recordInAudit } from '../audit/audit-log';
import { ConsoleSessionEntity, UserEntity } from '../entities';

/** Not the portal's name, since a browser keeps one set of cookies for all of a host's ports. */
export const SESSION_COOKIE = 'trisage_console';
/** A provider's groups are read only at sign-in, so a session lasts no more than a working day. */
const TTL_SECONDS = 12 * 3_600;

export function callerOfUser({ id, name, role, teams }: UserEntity): Caller {
  return { name, role, scope: scopeOf(teams), isUser: true, principals: [userPrincipal(id)] };
}

/** The console's sessions. Nothing is cached, so a change to a user holds at once on every replica. */
@Injectable()
export class UserSessions {
  private readonly store: SessionStore;

  constructor(private readonly platform: Platform) {
    this.store = new SessionStore(platform, {
      entity: ConsoleSessionEntity,
      cookieName: SESSION_COOKIE,
      ttlSeconds: TTL_SECONDS,
      baseOf: (request) => this.consoleUrlOf(request),
    });
  }

  /** Where the browser reaches the console. */
  consoleUrlOf({ protocol, host }: FastifyRequest): string {
    return this.platform.settings.consoleUrl ?? `${protocol}://${host}`;
  }

  async callerOf(request: FastifyRequest): Promise<Caller | null> {
    const id = await this.store.accountOf(request);
    if (id === null) return null;
    const user = await this.platform.database.repository(UserEntity).findOneBy({ id, disabledAt: IsNull() });
    return user && callerOfUser(user);
  }

  /** For the user as they were when their credentials were checked. */
  start(user: UserEntity, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { id, name, passwordHash } = user;
    const signedInAt = this.platform.clock.timestamp();
    return this.store.start(id, request, reply, async (sql) => {
      const unchanged = { id, disabledAt: IsNull(), passwordHash: passwordHash ?? IsNull() };
      if (!(await sql.repository(UserEntity).update(unchanged, { signedInAt })).affected)
        throw new Refusal('unauthenticated', 'This user has just been changed. Sign in again.');
      await recordInAudit(sql, callerOfUser(user), signedInAt, [{ action: 'user.sign_in', subject: name }]);
    });
  }

  end(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    return this.store.end(request, reply);
  }
}
