import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { type Day, daysBetween } from '@trisage/cve-model';
import type { Quota, Usage, Verdict } from '@trisage/rate-limiting';
import { bearerOf, Limiter } from '@trisage/server/http';
import { andThen, Clock, Refusal } from '@trisage/server/platform';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, Callers } from './callers';
import { Links } from './links';
import { overLimit, upgradeRequired } from './refusals';
import { type Feature, FEATURES, isAtLeast, TIER_TABLE, TIERS } from './tiers';
import { UsageLog } from './usage-log';

/** Who may call a route. */
export interface AccessRule {
  scope: Caller['scope'];
  feature?: Feature;
  /** A browser session may call it too, as a website lookup. */
  sessions?: boolean;
  /** Its rows count as list records. */
  records?: boolean;
}

export interface RouteRule extends AccessRule {
  /** As usage names it: `/v1/cve/{id}`. */
  route: string;
}

interface Admission {
  caller: Caller;
  /** Null for a call that is not counted. */
  charge: { verdict: Verdict; route: string; recordsReturned: number } | null;
}

type AdmittedRequest = FastifyRequest & { admission: Admission | null };

export const NO_KEY_HEADERS = { 'x-ratelimit-limit-day': 0, 'x-ratelimit-remaining-day': 0 };

/** Answers that refuse a call, which then uses no quota. A 404 is an answer like any other. */
const isRefusal = (status: number): boolean => status >= 400 && status !== 404;

export function callerOf(request: FastifyRequest): Caller {
  const caller = (request as AdmittedRequest).admission?.caller;
  if (!caller) throw new Error('This route has no access rule.');
  return caller;
}

/** Lets callers in by their credential, tier and limits, and puts the limits on every answer. */
@Injectable()
export class Gate implements OnModuleInit {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly clock: Clock,
    private readonly callers: Callers,
    private readonly limiter: Limiter,
    private readonly usageLog: UsageLog,
    private readonly links: Links,
  ) {}

  onModuleInit(): void {
    const fastify = this.adapterHost.httpAdapter.getInstance<FastifyInstance>();
    fastify.decorateRequest('admission', null);
    fastify.addHook('onSend', (request, reply, payload, done) => {
      const pending = this.finishCharge(request as AdmittedRequest, reply);
      if (!pending) return done(null, payload);
      // The answer stands even if the counts cannot be read.
      void pending.catch(() => void reply.headers(NO_KEY_HEADERS)).then(() => done(null, payload));
    });
  }

  /** Throws the refusal, if there is one. It answers at once where it can. */
  admit(request: FastifyRequest, rule: RouteRule): boolean | Promise<boolean> {
    return andThen(this.identify(request), (caller) => {
      if (!caller) throw new Refusal('unauthenticated', whyUnknown(request, rule));
      const admission: Admission = { caller, charge: null };
      (request as AdmittedRequest).admission = admission;
      if (caller.scope !== rule.scope && !(caller.scope === 'session' && rule.sessions)) {
        throw new Refusal('forbidden', whyForbidden(caller, rule));
      }
      if (rule.feature) this.requireFeature(caller, rule.feature);
      return rule.scope !== 'read' || this.charge(request, admission, rule);
    });
  }

  requireFeature({ tier, entitlements }: Caller, feature: Feature): void {
    if (!isAtLeast(tier, FEATURES[feature]))
      throw upgradeRequired(feature, FEATURES[feature], this.links.upgrade());
    if (feature === 'offensive_addon' && !entitlements.includes('offensive')) {
      throw upgradeRequired(
        feature,
        tier,
        this.links.upgrade(),
        'This add-on is granted by contract. Ask the operator.',
      );
    }
  }

  requireReachBack({ limits }: Caller, since: Day): void {
    const days = daysBetween(since, this.clock.today());
    if (days <= limits.sinceDays) return;
    const tier = TIERS.find((higher) => days <= TIER_TABLE[higher].sinceDays) ?? 'enterprise';
    throw upgradeRequired(
      'since_reach_back',
      tier,
      this.links.upgrade(),
      `On this tier, since reaches back ${limits.sinceDays} days.`,
    );
  }

  /** The records that the call was granted but did not return are given back. */
  countRecords(request: FastifyRequest, returned: number): void {
    const charge = (request as AdmittedRequest).admission?.charge;
    if (charge) charge.recordsReturned = returned;
  }

  /** What the caller's keys have used, or for a session its website lookups. */
  async usageOf(caller: Pick<Caller, 'accountId' | 'scope'>): Promise<Usage> {
    return this.limiter.store.usage(subjectOf(caller), this.clock.now().getTime());
  }

  private identify(request: FastifyRequest): Caller | null | Promise<Caller | null> {
    const { authorization } = request.headers;
    if (authorization === undefined) return this.callers.ofSession(request);
    return this.callers.ofKey(bearerOf(authorization));
  }

  private charge(request: FastifyRequest, admission: Admission, rule: RouteRule): boolean | Promise<boolean> {
    const { caller } = admission;
    const wanted = rule.records ? pageSizeOf(request, caller) : 0;
    return andThen(
      this.limiter.store.charge(subjectOf(caller), quotaOf(caller), this.clock.now().getTime(), wanted),
      (verdict) => {
        if (verdict.refused) throw overLimit(caller, verdict, this.links.upgrade());
        const { route } = rule;
        admission.charge = { verdict, route, recordsReturned: 0 };
        if (rule.records) admission.caller = { ...caller, records: verdict.records };
        if (caller.scope === 'read') this.usageLog.add(caller.accountId, verdict.usage.day, route);
        return true;
      },
    );
  }

  /** Sets the headers, and gives back what was not used. Null when that needed no waiting. */
  private finishCharge(request: AdmittedRequest, reply: FastifyReply): Promise<void> | null {
    const { admission } = request;
    const charge = admission?.charge;
    if (!admission || !charge) return this.showUncharged(request, reply);
    const { caller } = admission;
    const { usage, records } = charge.verdict;
    admission.charge = null;
    const calls = isRefusal(reply.statusCode) ? 1 : 0;
    showLimits(reply, quotaOf(caller), usage.minuteCalls - calls, usage.dayCalls - calls);
    const unused = records - (calls > 0 ? 0 : charge.recordsReturned);
    if (calls + unused === 0) return null;
    if (calls > 0 && caller.scope === 'read')
      this.usageLog.add(caller.accountId, usage.day, charge.route, -1);
    return Promise.resolve(
      this.limiter.store.refund(subjectOf(caller), { charged: usage, calls, records: unused }),
    );
  }

  private async showUncharged(request: AdmittedRequest, reply: FastifyReply): Promise<void> {
    const caller =
      request.admission?.caller ?? (request.headers.authorization ? await this.identify(request) : null);
    if (!caller) return void reply.headers(NO_KEY_HEADERS);
    const { minuteCalls, dayCalls } = await this.usageOf(caller);
    showLimits(reply, quotaOf(caller), minuteCalls, dayCalls);
  }
}

/** Limits count by account. Website lookups have a count of their own. */
function subjectOf({ accountId, scope }: Pick<Caller, 'accountId' | 'scope'>): string {
  return scope === 'session' ? `website:${accountId}` : `account:${accountId}`;
}

function quotaOf({ scope, limits }: Caller): Quota {
  return scope === 'session' ? { perMinute: limits.perMinute, perDay: limits.websiteLookupsPerDay } : limits;
}

function showLimits(
  reply: FastifyReply,
  { perMinute, perDay }: Quota,
  minuteCalls: number,
  dayCalls: number,
): void {
  void reply
    .header('x-ratelimit-limit-day', perDay)
    .header('x-ratelimit-remaining-day', Math.max(0, perDay - dayCalls))
    .header('x-ratelimit-limit-minute', perMinute)
    .header('x-ratelimit-remaining-minute', Math.max(0, perMinute - minuteCalls));
}

/** A malformed limit is refused later, by the route's own check. */
function pageSizeOf(request: FastifyRequest, { limits }: Caller): number {
  const asked = Math.floor(Number((request.query as { limit?: unknown }).limit));
  return asked >= 1 ? Math.min(asked, limits.pageSize) : limits.pageSize;
}

function whyUnknown({ headers }: FastifyRequest, { scope }: AccessRule): string {
  if (scope === 'session') return 'Sign in first.';
  return bearerOf(headers.authorization)
    ? 'This key is unknown, revoked or expired.'
    : 'Send your API key as "Authorization: Bearer cvk_…".';
}

function whyForbidden({ scope }: Caller, rule: AccessRule): string {
  if (rule.scope === 'session') return 'This route is for a signed-in browser, not a key.';
  if (rule.scope === 'admin') return 'This route needs an admin key.';
  return scope === 'admin'
    ? 'This is an admin key. Use a read key here.'
    : 'A browser session reaches only the board and lookups. Use a read key here.';
}
