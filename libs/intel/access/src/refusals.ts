import type { Verdict } from '@trisage/rate-limiting';
import { Refusal, tryAgainIn } from '@trisage/server/platform';
import type { Caller } from './callers';
import { type Tier, TIER_TABLE, TIERS } from './tiers';

export function upgradeRequired(feature: string, tier: Tier, upgradeUrl: string, detail?: string): Refusal {
  const fields = { feature, required_tier: tier, upgrade_url: upgradeUrl };
  return new Refusal(
    'upgrade',
    detail ?? `This needs the ${TIER_TABLE[tier].name} tier or a higher one.`,
    null,
    { fields },
  );
}

export function overLimit(
  { tier, scope }: Caller,
  { refused, retryAfterSeconds }: Verdict,
  upgradeUrl: string,
): Refusal {
  const window = refused === 'minute' ? 'minute' : 'day';
  const limit =
    refused === 'records'
      ? 'list_records'
      : scope === 'session' && refused === 'day'
        ? 'website_lookups'
        : 'calls';
  const nextTier = TIERS[TIERS.indexOf(tier) + 1];
  const fields = { window, limit, ...(nextTier && { next_tier: nextTier, upgrade_url: upgradeUrl }) };
  const detail = `This account has used its ${limit.replace('_', ' ')} for the ${window}. ${tryAgainIn(retryAfterSeconds)}`;
  return new Refusal('busy', detail, null, { fields, retryAfterSeconds });
}
