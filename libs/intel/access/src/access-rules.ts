import {
  applyDecorators,
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  Injectable,
  SetMetadata,
  UseGuards,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBearerAuth, ApiExtension } from '@nestjs/swagger';
import { type PlainRoute, Refusals } from '@trisage/server/http';
import { andThen } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { type AccessRule, callerOf, Gate, type RouteRule } from './gate';
import { FEATURES, type Tier, TIER_TABLE } from './tiers';

const ACCESS_RULE = 'trisage:access-rule';

type Decorator = ClassDecorator & MethodDecorator;

@Injectable()
class AccessGuard implements CanActivate {
  private readonly rules = new WeakMap<object, RouteRule>();

  constructor(
    private readonly gate: Gate,
    private readonly reflector: Reflector,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const request = context.getArgByIndex<FastifyRequest>(0);
    const rule = this.rules.get(context.getHandler()) ?? this.learnRule(context, request);
    return rule !== null && this.gate.admit(request, rule);
  }

  private learnRule(context: ExecutionContext, { routeOptions }: FastifyRequest): RouteRule | null {
    const declared = this.reflector.getAllAndOverride<AccessRule | undefined>(ACCESS_RULE, [
      context.getHandler(),
      context.getClass(),
    ]);
    if (!declared) return null;
    const rule = { ...declared, route: (routeOptions.url ?? '').replace(/:(\w+)/g, '{$1}') };
    this.rules.set(context.getHandler(), rule);
    return rule;
  }
}

const minTierOf = ({ feature }: AccessRule): Tier => (feature ? FEATURES[feature] : 'community');

function refusalsOf(rule: AccessRule): Record<number, string> {
  const refusals: Record<number, string> = {
    401: 'The credential is missing, unknown, revoked or expired.',
    403: 'This kind of credential does not reach the route.',
  };
  if (rule.feature) refusals[402] = `It needs the ${TIER_TABLE[minTierOf(rule)].name} tier or a higher one.`;
  if (rule.scope !== 'read') return refusals;
  return {
    402: 'An option needs a higher tier.',
    ...refusals,
    429: 'A limit is used up. Retry-After says for how many seconds.',
  };
}

/** Put a rule on a controller or on its methods, never on both: each would charge the call. */
function guarded(rule: AccessRule, ...more: Decorator[]): Decorator {
  return applyDecorators(
    SetMetadata(ACCESS_RULE, rule),
    UseGuards(AccessGuard),
    Refusals(refusalsOf(rule)),
    ...more,
  );
}

export function RequiresReadKey(options: Omit<AccessRule, 'scope'> = {}): Decorator {
  const rule = { ...options, scope: 'read' } as const;
  return guarded(rule, ApiBearerAuth(), ApiExtension('x-min-tier', minTierOf(rule)));
}

/** `RequiresReadKey` for a plain route: the one rule both admits its callers and describes it. */
export function withReadKey(gate: Gate, options: Omit<AccessRule, 'scope'>, route: PlainRoute): PlainRoute {
  const rule = { ...options, scope: 'read', route: route.path } as const;
  const access = { security: [{ bearer: [] }], 'x-min-tier': minTierOf(rule) };
  return {
    ...route,
    operation: { ...route.operation, ...access },
    refusals: { ...route.refusals, ...refusalsOf(rule) },
    handle: (request, reply) => andThen(gate.admit(request, rule), () => route.handle(request, reply)),
  };
}

export function RequiresAdminKey(): Decorator {
  return guarded({ scope: 'admin' }, ApiBearerAuth());
}

export function RequiresSession(rule: Pick<AccessRule, 'feature'> = {}): Decorator {
  return guarded({ ...rule, scope: 'session' });
}

export const CurrentCaller = createParamDecorator((_data: unknown, context: ExecutionContext) =>
  callerOf(context.getArgByIndex<FastifyRequest>(0)),
);
