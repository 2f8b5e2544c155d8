import {
  applyDecorators,
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  Injectable,
  SetMetadata,
  UseGuards,
} from '@nestjs/common';
import { ApiBearerAuth, ApiExtension, ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { type AccessRule, callerOf, Gate, type RouteRule } from './gate';
import { FEATURES, TIER_TABLE } from './tiers';

export const ACCESS_RULE = 'trisage:access-rule';

type Decorator = ClassDecorator & MethodDecorator;

export function asTemplate(path: string): string {
  return path.replace(/:(\w+)/g, '{$1}');
}

/** A method's rule, else its controller's. */
export function ruleOf(handler: object, controller: object): AccessRule | undefined {
  return (Reflect.getMetadata(ACCESS_RULE, handler) ?? Reflect.getMetadata(ACCESS_RULE, controller)) as
    AccessRule | undefined;
}

@Injectable()
class AccessGuard implements CanActivate {
  private readonly rules = new WeakMap<object, RouteRule>();

  constructor(private readonly gate: Gate) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const request = context.getArgByIndex<FastifyRequest>(0);
    const rule = this.rules.get(context.getHandler()) ?? this.learnRule(context, request);
    return rule !== null && this.gate.admit(request, rule);
  }

  private learnRule(context: ExecutionContext, { routeOptions }: FastifyRequest): RouteRule | null {
    const declared = ruleOf(context.getHandler(), context.getClass());
    if (!declared) return null;
    const rule = { ...declared, route: asTemplate(routeOptions.url ?? '') };
    this.rules.set(context.getHandler(), rule);
    return rule;
  }
}

/** Put a rule on a controller or on its methods, never on both: each would charge the call. */
function guarded(rule: AccessRule, ...more: Decorator[]): Decorator {
  const tier = rule.feature && FEATURES[rule.feature];
  const upgrade = tier
    ? `It needs the ${TIER_TABLE[tier].name} tier or a higher one.`
    : 'An option needs a higher tier.';
  return applyDecorators(
    SetMetadata(ACCESS_RULE, rule),
    UseGuards(AccessGuard),
    ApiResponse({ status: 401, description: 'The credential is missing, unknown, revoked or expired.' }),
    ApiResponse({ status: 403, description: 'This kind of credential does not reach the route.' }),
    ...(tier || rule.scope === 'read' ? [ApiResponse({ status: 402, description: upgrade })] : []),
    ...more,
  );
}

export function RequiresReadKey(rule: Omit<AccessRule, 'scope'> = {}): Decorator {
  return guarded(
    { ...rule, scope: 'read' },
    ApiBearerAuth(),
    ApiExtension('x-min-tier', rule.feature ? FEATURES[rule.feature] : 'community'),
    ApiResponse({ status: 429, description: 'A limit is used up. Retry-After says for how many seconds.' }),
  );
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
