import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Callers, type Credentials, Links, lockPassword } from '@trisage/intel/access';
import { Platform, Refusal } from '@trisage/server/platform';
import { SessionStore } from '@trisage/server/sessions';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SessionEntity } from '../entities';

/** The portal's sessions. */
@Injectable()
export class Sessions extends SessionStore implements OnModuleInit {
  constructor(
    platform: Platform,
    private readonly callers: Callers,
    links: Links,
  ) {
    super(platform, {
      entity: SessionEntity,
      cookieName: 'trisage_session',
      ttlSeconds: 14 * 86_400,
      baseOf: () => links.base(),
    });
  }

  onModuleInit(): void {
    this.callers.useSessions((request) => this.accountOf(request));
  }

  /** The credentials are those that were just checked. */
  signIn(credentials: Credentials, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    return this.start(credentials.accountId, request, reply, async (transaction) => {
      if (!(await lockPassword(transaction, credentials)))
        throw new Refusal('unauthenticated', 'The password has just been changed.');
    });
  }
}
