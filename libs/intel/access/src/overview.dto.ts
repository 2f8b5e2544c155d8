import { Field, NullableField } from '@trisage/server/http';
import { featuresOf, type RouteEntry } from './overview';
import { type Tier, TIER_TABLE, TIERS } from './tiers';

class Route implements RouteEntry {
  @Field('text') method!: string;
  @Field('text') path!: string;
  @NullableField({ oneOf: TIERS }, 'Null when it needs no key.') min_tier!: Tier | null;
}

class TierOffer {
  @Field({ oneOf: TIERS }) id!: Tier;
  @Field('text') name!: string;
  @Field('integer') rate_per_min!: number;
  @Field('integer') limit_per_day!: number;
  @NullableField('integer', 'Null is no limit.') list_records_per_day!: number | null;
  @Field('integer') max_page_size!: number;
  @Field('integer') website_lookups_per_day!: number;
  @Field('integer') active_keys!: number;
  @NullableField('integer', 'Null is any date.') since_days!: number | null;
  @Field(['text']) features!: string[];
}

export class Overview {
  @Field([Route]) routes!: Route[];
  @Field([TierOffer]) tiers!: TierOffer[];
  @Field('text') upgrade_url!: string;
  @Field('text', 'Where the data comes from.') notice!: string;
}

export const finite = (limit: number): number | null => (limit === Infinity ? null : limit);

export function toTierOffer(id: Tier): TierOffer {
  const limits = TIER_TABLE[id];
  return {
    id,
    name: limits.name,
    rate_per_min: limits.perMinute,
    limit_per_day: limits.perDay,
    list_records_per_day: finite(limits.recordsPerDay),
    max_page_size: limits.pageSize,
    website_lookups_per_day: limits.websiteLookupsPerDay,
    active_keys: limits.activeKeys,
    since_days: finite(limits.sinceDays),
    features: featuresOf(id),
  };
}

class Today {
  @Field('day') day!: string;
  @Field('integer') used!: number;
  @Field('integer') limit_per_day!: number;
  @Field('integer') list_records_used!: number;
  @NullableField('integer', 'Null is no limit.') list_records_per_day!: number | null;
  @Field('integer', 'Made in the portal. They are not among the calls.') website_lookups_used!: number;
  @Field('integer') website_lookups_per_day!: number;
}

class RouteUsage {
  @Field('day') day!: string;
  @Field('text') route!: string;
  @Field('integer') calls!: number;
}

export class AccountUsage {
  @Field({ oneOf: TIERS }) tier!: Tier;
  @Field('integer') rate_per_min!: number;
  @Field(Today, "Of all the account's keys together.") today!: Today;
  @Field([RouteUsage], 'The last 30 days, latest first.') usage!: RouteUsage[];
}
