import type { OpenAPIObject } from '@nestjs/swagger';
import { type Feature, FEATURES, isAtLeast, type Tier, TIER_TABLE, TIERS } from './tiers';

export interface RouteEntry {
  method: string;
  path: string;
  /** Null when it needs no key. */
  min_tier: Tier | null;
}

/** The /v1 routes that need a read key or none, from the OpenAPI document, so that the two cannot differ. */
export function publicRoutes({ paths }: OpenAPIObject): RouteEntry[] {
  const routes = Object.entries(paths).flatMap(([path, item]) =>
    (['delete', 'get', 'post'] as const).flatMap((method) => {
      const operation: { responses: object; 'x-min-tier'?: Tier } | undefined = item[method];
      const tier = operation?.['x-min-tier'] ?? null;
      if (!operation || !path.startsWith('/v1') || (401 in operation.responses && !tier)) return [];
      return [{ method: method.toUpperCase(), path, min_tier: tier }];
    }),
  );
  return routes.sort((a, b) => a.path.localeCompare(b.path));
}

export function featuresOf(tier: Tier): Feature[] {
  return (Object.keys(FEATURES) as Feature[]).filter((feature) => isAtLeast(tier, FEATURES[feature]));
}

/** For the top of the OpenAPI document. */
export function tiersInMarkdown(): string {
  const shown = (limit: number): string => (limit === Infinity ? 'no limit' : limit.toLocaleString('en'));
  const rows = TIERS.map((tier) => {
    const { name, perMinute, perDay, recordsPerDay, pageSize, activeKeys, sinceDays } = TIER_TABLE[tier];
    const added = featuresOf(tier).filter((feature) => FEATURES[feature] === tier);
    return `| ${[name, ...[perMinute, perDay, recordsPerDay, pageSize, activeKeys, sinceDays].map(shown), added.join(', ')].join(' | ')} |`;
  });
  const head =
    '| Tier | Calls a minute | Calls a day | List records a day | Page | Keys | Days that `since` reaches | Adds |';
  return [head, `|${'---|'.repeat(8)}`, ...rows].join('\n');
}
