import { Injectable } from '@nestjs/common';
import { Clock, Database, invalid, notFound, type Queryable } from '@trisage/server/platform';
import { isDeepStrictEqual } from 'node:util';
import { IsNull } from 'typeorm';
import type { Caller } from '../access/caller';
import { NamedTokens, waitForCachedTokens } from '../access/named-tokens';
import { changeAccess, whyNameIsTaken } from '../access/names';
import { isInScope } from '../access/scope';
import { refuseLimitedAdmin } from '../access/teams';
import { AuditLog } from '../audit/audit-log';
import { ConsoleSessionEntity, UserEntity } from '../entities';

export type Grant = Pick<UserEntity, 'role' | 'teams'>;
export type UserUpdate = Partial<Grant> & { disabled?: boolean };
type NewUser = Grant & Pick<UserEntity, 'name' | 'email'> & Partial<Pick<UserEntity, 'issuer' | 'subject'>>;

export async function userById(sql: Queryable, id: number): Promise<UserEntity> {
  const user = await sql.repository(UserEntity).findOneBy({ id });
  if (!user) throw notFound(`There is no user ${id}.`);
  return user;
}

export async function endSessionsOf(sql: Queryable, { id }: UserEntity): Promise<void> {
  await sql.repository(ConsoleSessionEntity).delete({ accountId: id });
}

/** The named users. None is ever deleted, since the audit log and decisions name them. */
@Injectable()
export class Users {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly audit: AuditLog,
    private readonly tokens: NamedTokens,
  ) {}

  list(): Promise<UserEntity[]> {
    return this.database.repository(UserEntity).find({ order: { name: 'ASC' } });
  }

  /** Those to whom the caller might assign work. A team's caller gets only those who share one of its teams. */
  async namesFor({ scope }: Caller): Promise<string[]> {
    const users = await this.database.repository(UserEntity).findBy({ disabledAt: IsNull() });
    return users
      .filter(({ teams }) => scope === 'everything' || teams?.some((team) => isInScope(scope, team)))
      .map(({ name }) => name);
  }

  async update(caller: Caller, id: number, update: UserUpdate): Promise<UserEntity> {
    const updated = await changeAccess(this.database, async (sql) => {
      const user = await userById(sql, id);
      if (user.issuer && (update.role !== undefined || update.teams !== undefined))
        throw invalid(
          'role',
          `${user.name} gets a role and teams from the provider's groups, at each sign-in.`,
        );
      return this.change(sql, caller, user, update);
    });
    await waitForCachedTokens();
    return updated;
  }

  /** This and `change` run inside `changeAccess`. */
  async create(sql: Queryable, caller: Caller, user: NewUser): Promise<UserEntity> {
    const { name, email, role, teams } = user;
    refuseLimitedAdmin(role, teams);
    const taken = await whyNameIsTaken(sql, name);
    if (taken) throw invalid('name', taken);
    const users = sql.repository(UserEntity);
    await users.insert({ ...user, createdAt: this.clock.timestamp() });
    await this.audit.record(
      caller,
      { action: 'user.create', subject: name, after: { email, role, teams } },
      sql,
    );
    return users.findOneByOrFail({ name });
  }

  async change(sql: Queryable, caller: Caller, user: UserEntity, update: UserUpdate): Promise<UserEntity> {
    const before = { role: user.role, teams: user.teams, disabled: user.disabledAt !== null };
    const { role = before.role, teams = before.teams, disabled = before.disabled } = update;
    const after = { role, teams, disabled };
    if (isDeepStrictEqual(before, after)) return user;
    refuseLimitedAdmin(role, teams);
    const disabledAt = disabled ? (user.disabledAt ?? this.clock.timestamp()) : null;
    const noInvitation = disabled && { invitationSha256: null, invitationExpiresAt: null };
    await sql.repository(UserEntity).update({ id: user.id }, { role, teams, disabledAt, ...noInvitation });
    await this.audit.record(caller, { action: 'user.update', subject: user.name, before, after }, sql);
    if (disabled) await endSessionsOf(sql, user);
    // Only an admin can make tokens, so one who kept them would keep more than the new role allows.
    if (disabled || role !== 'admin') await this.tokens.revokeMadeBy(sql, caller, user);
    return userById(sql, user.id);
  }
}
