import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { hashPassword, isPassword, newToken } from '@trisage/server/http';
import { Clock, Database, invalid, type Queryable, Refusal } from '@trisage/server/platform';
import { IsNull, MoreThan, Not } from 'typeorm';
import type { Caller } from '../access/caller';
import { changeAccess } from '../access/names';
import { AuditLog } from '../audit/audit-log';
import { UserEntity } from '../entities';
import { callerOfUser } from './user-sessions';
import { endSessionsOf, type Grant, userById, Users } from './users';

const INVITATION_MS = 7 * 86_400_000;

export interface Invitation {
  user: UserEntity;
  token: string;
}

/** How a user gets a password, which is always by a link that an admin hands over, and signs in with it. */
@Injectable()
export class Passwords {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly audit: AuditLog,
    private readonly users: Users,
  ) {}

  invite(caller: Caller, user: Grant & { name: string; email: string }): Promise<Invitation> {
    return changeAccess(this.database, async (sql) => {
      if (await sql.repository(UserEntity).existsBy({ email: user.email, issuer: IsNull() }))
        throw invalid('email', `A user with the address ${user.email} exists.`);
      return this.newInvitation(sql, caller, await this.users.create(sql, caller, user));
    });
  }

  /** Replaces any earlier link. The old password works until the new link is used. */
  inviteAgain(caller: Caller, id: number): Promise<Invitation> {
    return changeAccess(this.database, async (sql) => {
      const user = await userById(sql, id);
      if (user.issuer)
        throw invalid('id', `${user.name} signs in through the provider, and has no password.`);
      if (user.disabledAt) throw invalid('id', `${user.name} is disabled.`);
      return this.newInvitation(sql, caller, user);
    });
  }

  /** Uses the link up, and ends the user's sessions. */
  async accept(token: string, password: string): Promise<UserEntity> {
    const passwordHash = await hashPassword(password);
    return changeAccess(this.database, async (sql) => {
      const users = sql.repository(UserEntity);
      const user = await users.findOneBy({
        invitationSha256: hash('sha256', token, 'buffer'),
        invitationExpiresAt: MoreThan(this.clock.timestamp()),
      });
      if (!user) throw invalid('token', 'This link is unknown, used or expired. Ask an admin for a new one.');
      await users.update(
        { id: user.id },
        { passwordHash, invitationSha256: null, invitationExpiresAt: null },
      );
      await endSessionsOf(sql, user);
      await this.audit.record(callerOfUser(user), { action: 'user.password', subject: user.name }, sql);
      return userById(sql, user.id);
    });
  }

  inUse(): Promise<boolean> {
    return this.database
      .repository(UserEntity)
      .existsBy({ passwordHash: Not(IsNull()), disabledAt: IsNull() });
  }

  async check(email: string, password: string): Promise<UserEntity> {
    const user = await this.database
      .repository(UserEntity)
      .findOneBy({ email, issuer: IsNull(), disabledAt: IsNull() });
    if ((await isPassword(password, user?.passwordHash ?? null)) && user) return user;
    throw new Refusal('unauthenticated', 'The address or the password is wrong, or the user is disabled.');
  }

  private async newInvitation(sql: Queryable, caller: Caller, { id, name }: UserEntity): Promise<Invitation> {
    const token = newToken();
    await sql.repository(UserEntity).update(
      { id },
      {
        invitationSha256: hash('sha256', token, 'buffer'),
        invitationExpiresAt: this.clock.timestamp(INVITATION_MS),
      },
    );
    await this.audit.record(caller, { action: 'user.invite', subject: name }, sql);
    return { user: await userById(sql, id), token };
  }
}
