import {
  applyDecorators,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  UseGuards,
} from '@nestjs/common';
import { ApiBearerAuth, ApiResponse } from '@nestjs/swagger';
import { Refusal } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { ApiKeys } from './api-keys';

@Injectable()
class ReadKeyGuard implements CanActivate {
  constructor(private readonly keys: ApiKeys) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { authorization = '' } = context.switchToHttp().getRequest<FastifyRequest>().headers;
    const key = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!key) throw new Refusal('unauthenticated', 'Send your API key as "Authorization: Bearer cvk_…".');
    const holder = await this.keys.holderOf(key);
    if (!holder) throw new Refusal('unauthenticated', 'This key is unknown, revoked or expired.');
    if (holder.scope !== 'read') throw new Refusal('forbidden', 'This is an admin key. Use a read key here.');
    return true;
  }
}

export function RequiresReadKey(): ClassDecorator & MethodDecorator {
  return applyDecorators(
    UseGuards(ReadKeyGuard),
    ApiBearerAuth(),
    ApiResponse({ status: 401, description: 'The key is missing, unknown, revoked or expired.' }),
    ApiResponse({ status: 403, description: "The key's scope does not reach this route." }),
  );
}
