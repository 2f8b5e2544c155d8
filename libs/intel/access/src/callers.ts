import { Injectable } from '@nestjs/common';
import { Batcher, Clock, Database, Leases } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { hash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { effectiveTier, type Tier, TIER_TABLE, type TierSources, type TierLimits } from './tiers';

/** How long a replica trusts what it read about a key. */
const LEASE_MS = 250;
/** Renewals that nobody waits for start on this beat, so that many keys share a read. */
const RENEWAL_BEAT_MS = 40;
const LONGEST_KEY = 200;

export interface Caller {
  accountId: number;
  tier: Tier;
  scope: 'read' | 'admin' | 'session';
  /** The tier's, with the account's contract limits. */
  limits: TierLimits;
  entitlements: string[];
  /** On a route that returns list records, how many this call may return. */
  records: number;
}

export type SessionResolver = (request: FastifyRequest) => Promise<number | null>;

type Row = TierSources &
  Pick<Caller, 'accountId' | 'scope' | 'entitlements'> & { perMinute: number | null; perDay: number | null };

const ACCOUNT_COLUMNS = `a.id AS "accountId", a.tier, a.verified_at AS "verifiedAt", a.licence_tier AS "licenceTier",
  a.licence_expires_at AS "licenceExpiresAt", a.entitlements, a.calls_per_minute AS "perMinute", a.calls_per_day AS "perDay"`;

/** A key is 192 random bits, so a slow password hash would add cost and no safety. */
export function hashOfKey(key: string): Buffer {
  return hash('sha256', key, 'buffer');
}

/** Waits until no replica can still be going by what was true before. */
export function waitForCachedCallers(): Promise<void> {
  return delay(LEASE_MS + 10);
}

/** Tells who is calling. */
@Injectable()
export class Callers {
  private readonly keys = new Leases<string, Caller | null>(LEASE_MS);
  private readonly reads = new Batcher((keys: string[]) => this.readKeys(keys));
  private beat: Promise<unknown> | null = null;
  private resolveSession: SessionResolver | null = null;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  useSessions(resolve: SessionResolver): void {
    this.resolveSession = resolve;
  }

  /** Null for a key that is unknown, revoked or expired. It answers at once for a key in steady use. */
  ofKey(key: string): Caller | null | Promise<Caller | null> {
    if (!key.startsWith('cvk_') || key.length > LONGEST_KEY) return null;
    return this.keys.get(key, async (isAwaited) => {
      if (!isAwaited) await (this.beat ??= delay(RENEWAL_BEAT_MS).then(() => (this.beat = null)));
      return (await this.reads.including(key)).get(key) ?? null;
    });
  }

  async ofAccount(id: number): Promise<Caller | null> {
    const query = `SELECT ${ACCOUNT_COLUMNS}, 'session' AS scope FROM account a WHERE a.id = $1`;
    const [row] = await this.database.query<Row>(query, [id]);
    return row ? this.toCaller(row) : null;
  }

  async ofSession(request: FastifyRequest): Promise<Caller | null> {
    const id = request.headers.cookie ? await this.resolveSession?.(request) : null;
    return id ? this.ofAccount(id) : null;
  }

  private async readKeys(keys: string[]): Promise<Map<string | undefined, Caller>> {
    const rows = await this.database.query<Row & { place: number }>(
      `SELECT ${ACCOUNT_COLUMNS}, k.scope, place FROM unnest($1::bytea[]) WITH ORDINALITY AS given (sha256, place)
       JOIN api_key k USING (sha256) JOIN account a ON a.id = k.account_id
       WHERE k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > $2)`,
      [keys.map(hashOfKey), this.clock.now()],
    );
    return new Map(rows.map((row) => [keys[row.place - 1], this.toCaller(row)]));
  }

  private toCaller(row: Row): Caller {
    const tier = effectiveTier(row, this.clock.now());
    const usual = TIER_TABLE[tier];
    const limits = {
      ...usual,
      perMinute: row.perMinute ?? usual.perMinute,
      perDay: row.perDay ?? usual.perDay,
    };
    return {
      accountId: row.accountId,
      tier,
      scope: row.scope,
      limits,
      entitlements: row.entitlements,
      records: 0,
    };
  }
}
