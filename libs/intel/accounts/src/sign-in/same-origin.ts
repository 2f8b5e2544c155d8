import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Links } from '@trisage/intel/access';
import { requireSameOrigin } from '@trisage/server/sessions';

/** For routes that need no session: another site must not sign a visitor in either. */
@Injectable()
export class SameOriginGuard implements CanActivate {
  constructor(private readonly links: Links) {}

  canActivate(context: ExecutionContext): boolean {
    requireSameOrigin(context.switchToHttp().getRequest(), this.links.base());
    return true;
  }
}
