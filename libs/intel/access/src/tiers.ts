export const TIERS = ['community', 'developer', 'commercial', 'scale', 'enterprise'] as const;
export type Tier = (typeof TIERS)[number];

/** `Infinity` is no limit. */
export interface TierLimits {
  name: string;
  perMinute: number;
  perDay: number;
  recordsPerDay: number;
  pageSize: number;
  websiteLookupsPerDay: number;
  activeKeys: number;
  /** How far back `since` may reach. */
  sinceDays: number;
}

/** With FEATURES, the one source of the gates, the limits, GET /v1 and the OpenAPI text. */
// prettier-ignore
export const TIER_TABLE: Readonly<Record<Tier, TierLimits>> = {
  community:  { name: 'Community',  perMinute: 60,    perDay: 1_000,     recordsPerDay: 5_000,     pageSize: 50,    websiteLookupsPerDay: 300,    activeKeys: 1,  sinceDays: 30 },
  developer:  { name: 'Developer',  perMinute: 120,   perDay: 10_000,    recordsPerDay: 50_000,    pageSize: 200,   websiteLookupsPerDay: 2_000,  activeKeys: 1,  sinceDays: 90 },
  commercial: { name: 'Pro',        perMinute: 600,   perDay: 100_000,   recordsPerDay: 1_000_000, pageSize: 1_000, websiteLookupsPerDay: 5_000,  activeKeys: 3,  sinceDays: Infinity },
  scale:      { name: 'Scale',      perMinute: 1_500, perDay: 500_000,   recordsPerDay: 5_000_000, pageSize: 1_000, websiteLookupsPerDay: 10_000, activeKeys: 10, sinceDays: Infinity },
  enterprise: { name: 'Enterprise', perMinute: 3_000, perDay: 2_000_000, recordsPerDay: Infinity,  pageSize: 1_000, websiteLookupsPerDay: 10_000, activeKeys: 25, sinceDays: Infinity },
};

/** The lowest tier that has each. */
export const FEATURES = {
  heuristic_actors: 'developer',
  chain_resolution: 'developer',
  validated_chains: 'developer',
  contextual_tris: 'commercial',
  bulk_snapshots: 'commercial',
  score_history: 'scale',
  webhooks: 'scale',
  offensive_addon: 'enterprise',
} as const satisfies Record<string, Tier>;
export type Feature = keyof typeof FEATURES;

/** Add-ons that the operator grants to an account. */
export const ENTITLEMENTS = ['offensive'] as const;

export function isAtLeast(tier: Tier, lowest: Tier): boolean {
  return TIERS.indexOf(tier) >= TIERS.indexOf(lowest);
}

/** `commercial` is sold as Pro, and answers to both names. */
export function parseTier(text: string): Tier | null {
  const name = text.trim().toLowerCase();
  return name === 'pro' ? 'commercial' : (TIERS.find((tier) => tier === name) ?? null);
}

export interface TierSources {
  tier: Tier;
  verifiedAt: string | null;
  licenceTier: Tier | null;
  licenceExpiresAt: string | null;
}

/** A licence raises the tier of a verified address, for as long as it lasts. */
export function effectiveTier(
  { tier, verifiedAt, licenceTier, licenceExpiresAt }: TierSources,
  now: Date,
): Tier {
  const isInForce = verifiedAt !== null && (licenceExpiresAt === null || new Date(licenceExpiresAt) > now);
  return isInForce && licenceTier && isAtLeast(licenceTier, tier) ? licenceTier : tier;
}
