import { choice, Field, flag, Input, nameText, NullableField, text } from '@trisage/server/http';
import { emailAddress, givenPassword, newPassword } from '@trisage/server/sessions';
import { USER_ROLES, type UserRole } from '../access/caller';
import { teamNames, TEAMS_HINT } from '../access/teams';
import type { UserEntity } from '../entities';
import type { UserUpdate } from './users';

export class NewUserBody {
  @Input(nameText(100), { required: true, description: 'As the audit log will have it.' }) name!: string;
  @Input(emailAddress, { required: true, description: 'For signing in. No mail is sent.' }) email!: string;
  @Input(choice(USER_ROLES), { required: true }) role!: UserRole;
  @Input(teamNames, { clearable: true, description: TEAMS_HINT }) teams?: string[] | null;
}

export class UserUpdateBody implements UserUpdate {
  @Input(choice(USER_ROLES)) role?: UserRole;
  @Input(teamNames, { clearable: true, description: TEAMS_HINT }) teams?: string[] | null;
  @Input(flag, { description: 'Ends their sessions, and revokes the tokens that they made.' })
  disabled?: boolean;
}

export class User {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @NullableField('text') email!: string | null;
  @Field({ oneOf: USER_ROLES }) role!: UserRole;
  @NullableField(['text'], TEAMS_HINT) teams!: string[] | null;
  @Field({ oneOf: ['password', 'sso'] }) signsInWith!: 'password' | 'sso';
  @Field('time') createdAt!: string;
  @NullableField('time', 'The last time.') signedInAt!: string | null;
  @NullableField('time', 'Null unless a link is unused.') invitationExpiresAt!: string | null;
  @NullableField('time') disabledAt!: string | null;
}

export function toUser(user: UserEntity): User {
  const { id, name, email, role, teams, createdAt, signedInAt, invitationExpiresAt, disabledAt } = user;
  const signsInWith = user.issuer ? 'sso' : 'password';
  return {
    id,
    name,
    email,
    role,
    teams,
    signsInWith,
    createdAt,
    signedInAt,
    invitationExpiresAt,
    disabledAt,
  };
}

export class InvitedUser extends User {
  @Field('text', 'Where they choose a password. Shown only this once.') invitationUrl!: string;
}

export class UserList {
  @Field('integer') total!: number;
  @Field([User]) users!: User[];
}

export class SignInMethods {
  @Field('boolean', 'Some user has a password.') password!: boolean;
  @Field('boolean') sso!: boolean;
}

export class SignInBody {
  @Input(emailAddress, { required: true }) email!: string;
  @Input(givenPassword, { required: true }) password!: string;
}

export class InvitationBody {
  @Input(text(100), { required: true, description: 'What follows the # of the link.' }) token!: string;
  @Input(newPassword, { required: true }) password!: string;
}

export class SignedIn {
  @NullableField('text', 'Who is signed in now.') name!: string | null;
}
