import { type Account, type Tier, TIER_TABLE, TIERS } from '@trisage/intel/access';
import { Field, flag, Input, NullableField } from '@trisage/server/http';

export class TermsRequest {
  @Input({ ...flag, expected: 'true', read: (value) => flag.read(value) || undefined }, { required: true })
  accept!: boolean;
}

export class AccountView {
  @Field('integer') id!: number;
  @Field('text') email!: string;
  @Field('boolean') verified!: boolean;
  @Field({ oneOf: TIERS }, 'The higher of the base tier and a licence in force.') tier!: Tier;
  @Field('text') tier_name!: string;
  @Field({ oneOf: TIERS }, 'As the operator set it.') base_tier!: Tier;
  @NullableField({ oneOf: TIERS }) licence_tier!: Tier | null;
  @NullableField('time') licence_expires_at!: string | null;
  @Field('integer') rate_per_min!: number;
  @Field('integer') limit_per_day!: number;
  @Field('integer') active_keys!: number;
  @Field('integer') max_active_keys!: number;
  @Field(['text']) entitlements!: string[];
  @NullableField('time') terms_accepted_at!: string | null;
  @Field('time') created_at!: string;
}

export class SessionView {
  @NullableField(AccountView) account!: AccountView | null;
  @Field('boolean', "False when links go to the operator's log instead.") sends_mail!: boolean;
  @Field('boolean', 'Whether the operator has set the key that checks licences.') takes_licences!: boolean;
}

export function toAccountView(account: Account): AccountView {
  const usual = TIER_TABLE[account.effectiveTier];
  return {
    id: account.id,
    email: account.email,
    verified: account.verifiedAt !== null,
    tier: account.effectiveTier,
    tier_name: usual.name,
    base_tier: account.tier,
    licence_tier: account.licenceTier,
    licence_expires_at: account.licenceExpiresAt,
    rate_per_min: account.perMinute ?? usual.perMinute,
    limit_per_day: account.perDay ?? usual.perDay,
    active_keys: account.activeKeys,
    max_active_keys: usual.activeKeys,
    entitlements: account.entitlements,
    terms_accepted_at: account.termsAcceptedAt,
    created_at: account.createdAt,
  };
}
