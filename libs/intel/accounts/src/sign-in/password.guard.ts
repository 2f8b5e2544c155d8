import { type ExecutionContext, Injectable } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import type { InputType } from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import { emailAddress, givenPassword, Throttle } from '@trisage/server/sessions';
import type { FastifyRequest } from 'fastify';

/** Guards run before a body is validated, so this one checks the two fields that Passport reads. */
@Injectable()
export class PasswordGuard extends AuthGuard('local') {
  constructor(private readonly throttle: Throttle) {
    super();
  }

  override async canActivate(context: ExecutionContext): Promise<boolean> {
    const { body, ip } = context.switchToHttp().getRequest<FastifyRequest>();
    const email = required(body, 'email', emailAddress);
    required(body, 'password', givenPassword);
    await this.throttle.attempt('signIn', ip, email);
    return (await super.canActivate(context)) === true;
  }
}

function required(body: unknown, field: string, type: InputType<string>): string {
  const value = type.read((Object(body) as Record<string, unknown>)[field]);
  if (value === undefined) throw invalid(field, `${field} is required, and must be ${type.expected}.`);
  return value;
}
