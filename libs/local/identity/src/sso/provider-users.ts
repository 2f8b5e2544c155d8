import { Injectable } from '@nestjs/common';
import { nameText } from '@trisage/server/http';
import { Database, type Sql } from '@trisage/server/platform';
import { emailAddress } from '@trisage/server/sessions';
import { randomBytes } from 'node:crypto';
import { SYSTEM } from '../access/caller';
import { NamedTokens } from '../access/named-tokens';
import { changeAccess, whyNameIsTaken } from '../access/names';
import { UserEntity } from '../entities';
import { endSessionsOf, Users } from '../users/users';
import { grantOf, groupsIn } from './group-mapping';
import type { Claims } from './openid';
import type { Provider } from './provider-settings';

export type Denial = 'unmapped' | 'too_many_groups' | 'disabled';

/** Turns whoever the provider vouches for into a user. They are known by issuer and subject, never by address. */
@Injectable()
export class ProviderUsers {
  constructor(
    private readonly database: Database,
    private readonly users: Users,
    private readonly tokens: NamedTokens,
  ) {}

  admit(claims: Claims, { groupsClaim, mappings }: Provider): Promise<UserEntity | Denial> {
    const grant = grantOf(groupsIn(claims, groupsClaim), mappings);
    const identity = { issuer: claims.iss, subject: claims.sub };
    return changeAccess(this.database, async (sql) => {
      const known = await sql.repository(UserEntity).findOneBy(identity);
      if (known?.disabledAt) return 'disabled';
      // Entra leaves the groups out when there are over 200, which says nothing about membership.
      if (!grant && (groupsClaim in Object(claims['_claim_names']) || claims['hasgroups']))
        return 'too_many_groups';
      if (!grant) {
        if (known) await endSessionsOf(sql, known);
        if (known) await this.tokens.revokeMadeBy(sql, SYSTEM, known);
        return 'unmapped';
      }
      if (known) return this.users.change(sql, SYSTEM, known, grant);
      const email = emailAddress.read(claims['email']) ?? null;
      return this.users.create(sql, SYSTEM, {
        ...identity,
        ...grant,
        email,
        name: await freeName(sql, claims, email),
      });
    });
  }
}

/** Two people can have one name, which the audit log must still tell apart. */
async function freeName(sql: Sql, claims: Claims, email: string | null): Promise<string> {
  const given = [claims['name'], claims['preferred_username'], email, claims.sub];
  const name = given.map((one) => nameText(100).read(one)).find(Boolean) ?? 'User';
  for (const candidate of [name, ...(email ? [`${name} (${email})`] : [])])
    if (!(await whyNameIsTaken(sql, candidate))) return candidate;
  return `${name} (${randomBytes(4).toString('hex')})`;
}
