import {
  applyDecorators,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  SetMetadata,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiExtension } from '@nestjs/swagger';
import { Refusal } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { type Caller, holds, type Role } from './caller';
import { requireWholeEstate } from './scope';
import { callerOf } from './sign-in';

const NEEDED_ROLES = 'trisage:needed-roles';

/** Any one of the roles will do. Without this, reading needs `read` and anything else `admin`. */
export function Needs(...roles: Role[]): ClassDecorator & MethodDecorator {
  return applyDecorators(SetMetadata(NEEDED_ROLES, roles), ApiExtension('x-roles', roles));
}

export function usualRoles(method: string): Role[] {
  return [['GET', 'HEAD'].includes(method.toUpperCase()) ? 'read' : 'admin'];
}

/** For a change whose role depends on its body. `action` starts a sentence. */
export function requireRole(caller: Caller, role: Role, action: string): void {
  refuseUnless(caller, [role], action);
}

function refuseUnless(caller: Caller, roles: readonly Role[], action: string): void {
  if (roles.some((role) => holds(caller, role))) return;
  throw new Refusal(
    'forbidden',
    `${action} needs the role ${roles.join(' or ')}. This ${caller.isUser ? 'user' : 'token'} has the role ${caller.role}.`,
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
    if (caller && request.routeOptions.url === '/metrics')
      requireWholeEstate(caller, 'Monitoring the server');
    return true;
  }
}
