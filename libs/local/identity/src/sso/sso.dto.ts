import { choice, Field, Input, type InputType, listOf, NullableField, text } from '@trisage/server/http';
import { USER_ROLES, type UserRole } from '../access/caller';
import { refuseLimitedAdmin, teamNames, TEAMS_HINT } from '../access/teams';
import type { GroupMapping } from './group-mapping';
import type { ProviderUpdate } from './provider-settings';

const [groupName, roleName] = [text(300), choice(USER_ROLES)];

const mapping: InputType<GroupMapping> = {
  schema: {
    type: 'object',
    required: ['group', 'role'],
    properties: {
      group: groupName.schema,
      role: roleName.schema,
      teams: { ...teamNames.schema, nullable: true },
    },
  },
  expected: `an object with a group, a role (${USER_ROLES.join(', ')}) and, to limit it, a list of teams`,
  read(value) {
    const {
      group: givenGroup,
      role: givenRole,
      teams: givenTeams,
      ...unknown
    } = Object(value) as Record<string, unknown>;
    const [group, role] = [groupName.read(givenGroup), roleName.read(givenRole)];
    const teams = givenTeams == null ? null : teamNames.read(givenTeams);
    // A misspelt `teams` would otherwise give every team.
    if (!group || !role || teams === undefined || Object.keys(unknown).length > 0) return undefined;
    refuseLimitedAdmin(role, teams, 'mappings');
    return { group, role, teams };
  },
};

export class SsoBody implements ProviderUpdate {
  @Input(text(), { required: true }) issuer!: string;
  @Input(text(), { required: true }) clientId!: string;
  @Input(text(), {
    clearable: true,
    description: 'Stored encrypted. If it is not sent, it is kept unless the issuer changes.',
  })
  clientSecret?: string | null;
  @Input(text(), { description: '`openid profile email` by default.' }) scopes?: string;
  @Input(text(200), { description: '`groups` by default.' }) groupsClaim?: string;
  @Input(listOf(mapping, 500, 1), { required: true }) mappings!: GroupMapping[];
}

class SsoMapping implements GroupMapping {
  @Field('text') group!: string;
  @Field({ oneOf: USER_ROLES }) role!: UserRole;
  @NullableField(['text'], TEAMS_HINT) teams!: string[] | null;
}

class SsoProvider {
  @Field('text') issuer!: string;
  @Field('text') clientId!: string;
  @Field('boolean') clientSecretSet!: boolean;
  @Field('text') scopes!: string;
  @Field('text') groupsClaim!: string;
  @Field([SsoMapping]) mappings!: SsoMapping[];
}

export class SsoSettings {
  @Field('text', 'To register with the provider.') redirectUri!: string;
  @NullableField(SsoProvider) provider!: SsoProvider | null;
}

/** A second slash or a backslash would make it another site's address. */
const consolePath: InputType<string> = {
  schema: { type: 'string', maxLength: 1_000 },
  expected: 'a path of the console',
  read: (value) => (typeof value === 'string' && /^\/(?![/\\])[!-~]{0,999}$/.test(value) ? value : undefined),
};

export class SsoStartQuery {
  @Input(consolePath, { description: 'The page to open afterwards.' }) next?: string;
}
