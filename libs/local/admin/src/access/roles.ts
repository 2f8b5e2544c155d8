import {
  applyDecorators,
  type CallHandler,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  SetMetadata,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiExtension } from '@nestjs/swagger';
import { Refusal } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { actingAs, type Caller, currentCaller, holds, type Role } from './caller';
import { callerOf } from './sign-in';

const NEEDED_ROLES = 'trisage:needed-roles';

/** Any one of the roles will do. Without this, reading needs `read` and anything else `admin`. */
export function Needs(...roles: Role[]): ClassDecorator & MethodDecorator {
  return applyDecorators(SetMetadata(NEEDED_ROLES, roles), ApiExtension('x-roles', roles));
}

export function usualRoles(method: string): Role[] {
  return [onlyReads(method) ? 'read' : 'admin'];
}

/** For a change whose role depends on its body. `deed` starts a sentence. */
export function requireRole(role: Role, deed: string): void {
  refuseUnless(currentCaller(), [role], deed);
}

function onlyReads(method: string): boolean {
  return ['GET', 'HEAD'].includes(method.toUpperCase());
}

function refuseUnless(caller: Caller, roles: readonly Role[], deed: string): void {
  if (roles.some((role) => holds(caller, role))) return;
  throw new Refusal(
    'forbidden',
    `${deed} needs the role ${roles.join(' or ')}. This token has the role ${caller.role}.`,
  );
}

@Injectable()
export class RoleGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const caller = callerOf(request);
    const declared = this.reflector.getAllAndOverride<Role[] | undefined>(NEEDED_ROLES, [
      context.getHandler(),
      context.getClass(),
    ]);
    if (caller) refuseUnless(caller, declared ?? usualRoles(request.method), 'This route');
    return true;
  }
}

/** Lets whatever a request changes be signed with its caller's name. */
@Injectable()
export class ActorInterceptor implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const caller = callerOf(request);
    if (!caller || onlyReads(request.method)) return next.handle();
    return from(actingAs(caller, () => lastValueFrom<unknown>(next.handle())));
  }
}
