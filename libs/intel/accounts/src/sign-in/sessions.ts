import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Callers, type Credentials, hashOfKey, Links, lockPassword } from '@trisage/intel/access';
import { newToken } from '@trisage/server/http';
import { Clock, Database, Refusal } from '@trisage/server/platform';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LessThanOrEqual, MoreThan } from 'typeorm';
import { SessionEntity } from '../entities';
import { requireSameOrigin } from './same-origin';

const TTL_SECONDS = 14 * 86_400;

/** Browser sessions: a random id in a cookie, and its hash in the database. */
@Injectable()
export class Sessions implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly callers: Callers,
    private readonly links: Links,
  ) {}

  onModuleInit(): void {
    this.callers.useSessions((request) => this.accountOf(request));
  }

  /** The credentials are those that were just checked. */
  async start(credentials: Credentials, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const id = newToken();
    await this.forget(request);
    await this.database
      .repository(SessionEntity)
      .delete({ expiresAt: LessThanOrEqual(this.clock.timestamp()) });
    await this.database.transaction(async (transaction) => {
      // A reset that overtakes the check of the password must not leave this session behind.
      if (!(await lockPassword(transaction, credentials)))
        throw new Refusal('unauthenticated', 'The password has just been changed.');
      const expiresAt = this.clock.timestamp(TTL_SECONDS * 1000);
      await transaction
        .repository(SessionEntity)
        .insert({ sha256: hashOfKey(id), accountId: credentials.accountId, expiresAt });
    });
    this.setCookie(reply, id, TTL_SECONDS);
  }

  async end(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    await this.forget(request);
    this.setCookie(reply, '', 0);
  }

  async accountOf(request: FastifyRequest): Promise<number | null> {
    const id = this.idOf(request);
    if (!id) return null;
    requireSameOrigin(request, this.links);
    const session = await this.database
      .repository(SessionEntity)
      .findOneBy({ sha256: hashOfKey(id), expiresAt: MoreThan(this.clock.timestamp()) });
    return session?.accountId ?? null;
  }

  private async forget(request: FastifyRequest): Promise<void> {
    const id = this.idOf(request);
    if (id) await this.database.repository(SessionEntity).delete({ sha256: hashOfKey(id) });
  }

  private idOf({ headers }: FastifyRequest): string | undefined {
    const start = `${this.cookieName()}=`;
    return headers.cookie
      ?.split(/; */)
      .find((pair) => pair.startsWith(start))
      ?.slice(start.length);
  }

  private setCookie(reply: FastifyReply, id: string, seconds: number): void {
    const attributes = `Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Lax${this.isHttps() ? '; Secure' : ''}`;
    void reply
      .header('set-cookie', `${this.cookieName()}=${id}; ${attributes}`)
      .header('cache-control', 'no-store');
  }

  /** The prefix keeps a sibling domain from planting a cookie, but browsers allow it only on https. */
  private cookieName(): string {
    return `${this.isHttps() ? '__Host-' : ''}trisage_session`;
  }

  private isHttps(): boolean {
    return /^https:/i.test(this.links.base());
  }
}
