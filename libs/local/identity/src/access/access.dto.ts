import { choice, Field, Input, instant, NullableField, text } from '@trisage/server/http';
import { LICENCE_LEVELS, type LicenceLevel } from '../licence/licence';
import { type Role, ROLES } from './caller';
import { accessToken, type Mode, MODES } from './deployment';
import type { TokenRecord } from './named-tokens';
import { teamNames, TEAMS_HINT } from './teams';

export class DeploymentBody {
  @Input(choice(MODES), { required: true }) mode!: Mode;
  @Input(accessToken, { description: 'Needed for production mode, unless one is set already.' })
  accessToken?: string;
}

export class DeploymentState {
  @Field({ oneOf: MODES }) mode!: Mode;
  @Field('boolean') tokenSet!: boolean;
  @Field('boolean', 'TRISAGE_ACCESS_TOKEN is set, so this route cannot change anything.')
  setByEnvironment!: boolean;
  @Field('text', 'The address that the server listens on.') host!: string;
  @Field('boolean', 'The server will listen on TRISAGE_HOST only after a restart.') restartRequired!: boolean;
}

export class Identity {
  @Field('text', 'As the audit log has it.') name!: string;
  @Field({ oneOf: ROLES }) role!: Role;
  @NullableField(['text'], TEAMS_HINT) teams!: string[] | null;
  @Field('boolean', 'A named user, and not a token.') isUser!: boolean;
  @Field('boolean', 'Its acceptances and its dismissals of urgent findings become requests.')
  mustAsk!: boolean;
  @Field({ oneOf: MODES }) mode!: Mode;
  @Field({ oneOf: LICENCE_LEVELS }) licence!: LicenceLevel;
}

export class TokenBody {
  @Input(text(100), { required: true }) name!: string;
  @Input(choice(ROLES), { required: true }) role!: Role;
  @Input(teamNames, { clearable: true, description: TEAMS_HINT }) teams?: string[] | null;
  @Input(instant('end')) expiresAt?: string;
}

export class Token implements TokenRecord {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @Field({ oneOf: ROLES }) role!: Role;
  @NullableField(['text'], TEAMS_HINT) teams!: string[] | null;
  @NullableField('text', 'Null for an old token.') createdBy!: string | null;
  @Field('time') createdAt!: string;
  @NullableField('time') expiresAt!: string | null;
  @NullableField('time') revokedAt!: string | null;
}

export class IssuedToken extends Token {
  @Field('text', 'Shown only this once.') token!: string;
}

export class TokenList {
  @Field('integer') total!: number;
  @Field([Token]) tokens!: Token[];
}
