import { hash } from 'node:crypto';
import { newToken } from '@trisage/server/http';
import type { Platform, Queryable } from '@trisage/server/platform';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LessThanOrEqual, MoreThan } from 'typeorm';
import { Cookie } from './cookie';
import { requireSameOrigin } from './same-origin';

export interface StoredSession {
  sha256: Buffer;
  accountId: number;
  expiresAt: string;
}

interface SessionOptions {
  /** Each server has a table of its own. */
  entity: new () => StoredSession;
  cookieName: string;
  ttlSeconds: number;
  /** The address at which users reach the server. */
  baseOf(request: FastifyRequest): string;
}

/** Browser sessions: a random id in a cookie, and its hash in the database. */
export class SessionStore {
  constructor(
    private readonly platform: Platform,
    private readonly options: SessionOptions,
  ) {}

  /**
   * `confirm` locks the account and refuses if it has changed since its credentials were checked. A change
   * that overtakes that check must not leave this session behind.
   */
  async start(
    accountId: number,
    request: FastifyRequest,
    reply: FastifyReply,
    confirm: (transaction: Queryable) => Promise<void>,
  ): Promise<void> {
    const { database, clock } = this.platform;
    const { entity, ttlSeconds } = this.options;
    const id = newToken();
    await this.forget(request);
    await database.repository(entity).delete({ expiresAt: LessThanOrEqual(clock.timestamp()) });
    await database.transaction(async (transaction) => {
      await confirm(transaction);
      const expiresAt = clock.timestamp(ttlSeconds * 1000);
      await transaction.repository(entity).insert({ sha256: digestOf(id), accountId, expiresAt });
    });
    this.cookieOf(request).set(reply, id, ttlSeconds);
  }

  async end(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    await this.forget(request);
    this.cookieOf(request).clear(reply);
  }

  /** Refuses a change that another site asks for with the cookie. */
  async accountOf(request: FastifyRequest): Promise<number | null> {
    const id = this.cookieOf(request).read(request);
    if (!id) return null;
    requireSameOrigin(request, this.options.baseOf(request));
    const { database, clock } = this.platform;
    const session = await database
      .repository(this.options.entity)
      .findOneBy({ sha256: digestOf(id), expiresAt: MoreThan(clock.timestamp()) });
    return session?.accountId ?? null;
  }

  private async forget(request: FastifyRequest): Promise<void> {
    const id = this.cookieOf(request).read(request);
    if (id) await this.platform.database.repository(this.options.entity).delete({ sha256: digestOf(id) });
  }

  private cookieOf(request: FastifyRequest): Cookie {
    return new Cookie(this.options.cookieName, this.options.baseOf(request));
  }
}

function digestOf(id: string): Buffer {
  return hash('sha256', id, 'buffer');
}
