import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Callers, hashOfKey, Links } from '@trisage/intel/access';
import { newToken } from '@trisage/server/http';
import { Clock, Database, Refusal } from '@trisage/server/platform';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { requireSameOrigin } from './same-origin';

const LIFE_SECONDS = 14 * 86_400;

/** An account, and the password that was just checked for it. */
export interface Proof {
  accountId: number;
  passwordHash: string;
}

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

  async start(
    { accountId, passwordHash }: Proof,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<void> {
    const id = newToken();
    const now = this.clock.now();
    await this.forget(request);
    await this.database.query('DELETE FROM account_session WHERE expires_at <= $1', [now]);
    // A reset that overtakes the check of the password must not leave this session behind.
    const started = await this.database.query(
      `INSERT INTO account_session (sha256, account_id, expires_at)
       SELECT $1::bytea, id, $2::timestamptz FROM account WHERE id = $3 AND password_hash = $4 FOR SHARE RETURNING 1`,
      [hashOfKey(id), new Date(now.getTime() + LIFE_SECONDS * 1000), accountId, passwordHash],
    );
    if (started.length === 0) throw new Refusal('unauthenticated', 'The password has just been changed.');
    this.setCookie(reply, id, LIFE_SECONDS);
  }

  async end(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    await this.forget(request);
    this.setCookie(reply, '', 0);
  }

  async accountOf(request: FastifyRequest): Promise<number | null> {
    const id = this.idOf(request);
    if (!id) return null;
    requireSameOrigin(request, this.links);
    const [session] = await this.database.query<{ accountId: number }>(
      'SELECT account_id AS "accountId" FROM account_session WHERE sha256 = $1 AND expires_at > $2',
      [hashOfKey(id), this.clock.now()],
    );
    return session?.accountId ?? null;
  }

  private async forget(request: FastifyRequest): Promise<void> {
    const id = this.idOf(request);
    if (id) await this.database.query('DELETE FROM account_session WHERE sha256 = $1', [hashOfKey(id)]);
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
