export const TIERS = ['community', 'developer', 'commercial', 'scale', 'enterprise'] as const;
export type Tier = (typeof TIERS)[number];

/** `commercial` is sold as Pro, and answers to both names. */
export function parseTier(text: string): Tier | null {
  const name = text.trim().toLowerCase();
  return name === 'pro' ? 'commercial' : (TIERS.find((tier) => tier === name) ?? null);
}
