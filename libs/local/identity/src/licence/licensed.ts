import {
  applyDecorators,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  SetMetadata,
  UseGuards,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiResponse } from '@nestjs/swagger';
import { Licence } from './licence';

const NEEDED_LEVEL = 'trisage:licence-level';

@Injectable()
class LicenceGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly licence: Licence,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    await this.licence.require(this.reflector.get(NEEDED_LEVEL, context.getHandler()), 'This feature');
    return true;
  }
}

export function Licensed(level: 'paid' | 'pro'): MethodDecorator {
  return applyDecorators(
    SetMetadata(NEEDED_LEVEL, level),
    UseGuards(LicenceGuard),
    ApiResponse({
      status: 403,
      description:
        "The token's role or the licence is not enough. For the licence, `code` says which is needed.",
    }),
  );
}
