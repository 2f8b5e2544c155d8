import { Injectable, RequestMethod } from '@nestjs/common';
import { METHOD_METADATA, PATH_METADATA } from '@nestjs/common/constants.js';
import { DiscoveryService } from '@nestjs/core';
import { asTemplate, ruleOf } from './access-rules';
import { type Feature, FEATURES, isAtLeast, type Tier, TIER_TABLE, TIERS } from './tiers';

export interface RouteEntry {
  method: string;
  path: string;
  /** Null when it needs no key. */
  min_tier: Tier | null;
}

/** Lists the /v1 routes from the controllers themselves, so that the list cannot drift from them. */
@Injectable()
export class RouteList {
  constructor(private readonly discovery: DiscoveryService) {}

  all(): RouteEntry[] {
    const routes = this.discovery
      .getControllers()
      .flatMap(({ metatype }) => (metatype ? routesOf(metatype) : []));
    return routes
      .filter(({ path }) => path.startsWith('/v1'))
      .sort((a, b) => a.path.localeCompare(b.path) || a.method.localeCompare(b.method));
  }
}

function routesOf(controller: object & { prototype: unknown }): RouteEntry[] {
  const prototype = controller.prototype as Record<string, unknown>;
  return Object.getOwnPropertyNames(prototype).flatMap((name) => {
    const handler = Object(prototype[name]) as object;
    const method = Reflect.getMetadata(METHOD_METADATA, handler) as RequestMethod | undefined;
    const rule = ruleOf(handler, controller);
    if (method === undefined || (rule && rule.scope !== 'read')) return [];
    const parts = [controller, handler].flatMap((target) =>
      String(Reflect.getMetadata(PATH_METADATA, target)).split('/'),
    );
    const path = asTemplate(`/${parts.filter(Boolean).join('/')}`);
    return [
      {
        method: RequestMethod[method],
        path,
        min_tier: rule ? (rule.feature ? FEATURES[rule.feature] : 'community') : null,
      },
    ];
  });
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
