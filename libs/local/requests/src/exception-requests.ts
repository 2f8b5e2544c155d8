import { Injectable } from '@nestjs/common';
import { distinct, groupBy } from '@trisage/collections';
import type { Asset, FindingView } from '@trisage/finding-model';
import { Estate, type FindingSummary } from '@trisage/local/estate';
import { AuditLog, type Caller, holds } from '@trisage/local/identity';
import { type Page, pageOf } from '@trisage/server/http';
import { Clock, Database, notFound, type Queryable, Refusal } from '@trisage/server/platform';
import { isDeepStrictEqual } from 'node:util';
import { ArrayContains, Between } from 'typeorm';
import { describeChange } from './describe-change';
import { type RequestedChange, RequestEntity, type RequestState } from './entities';

const MOST_SHOWN = 5;

export interface RequestFilter extends Page {
  state?: RequestState;
  findingId?: number;
}

export interface Verdict {
  state: Exclude<RequestState, 'pending'>;
  comment: string | null;
}

type ShownFinding = Pick<FindingView, 'id' | 'title' | 'asset' | 'owner' | 'band' | 'score' | 'state'>;

export interface RequestView extends Omit<RequestEntity, 'principals'> {
  summary: string;
  findings: ShownFinding[];
  mayApprove: boolean;
}

/** A request with those of its findings that the caller can see, the highest first. */
interface Seen {
  request: RequestEntity;
  findings: FindingSummary[];
}

/** What people have asked to accept, dismiss or put off, and what became of it. */
@Injectable()
export class ExceptionRequests {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly estate: Estate,
    private readonly audit: AuditLog,
  ) {}

  /** One request for each team's findings. Asking again for what is still pending gives the same ids. */
  async make(
    sql: Queryable,
    caller: Caller,
    wanted: RequestedChange,
    findings: readonly { id: number; asset: Asset }[],
  ): Promise<number[]> {
    const requests = sql.repository(RequestEntity);
    const given = Object.entries(wanted).filter(([, value]) => value !== undefined);
    const change: RequestedChange = Object.fromEntries(given);
    const ids: number[] = [];
    for (const ofTeam of groupBy(findings, ({ asset }) => asset.owner?.toLowerCase()).values()) {
      const findingIds = ofTeam.map(({ id }) => id).sort((a, b) => a - b);
      const asking = { requestedBy: caller.name, state: 'pending' as const };
      const pending = await requests.findBy({ ...asking, findingIds: ArrayContains(findingIds) });
      let request = pending.find(
        (one) => one.findingIds.length === findingIds.length && isDeepStrictEqual(one.change, change),
      );
      if (!request) {
        const principals = [...(caller.principals ?? [])];
        request = requests.create({
          ...asking,
          findingIds,
          change,
          principals,
          requestedAt: this.clock.timestamp(),
        });
        await requests.insert(request);
        const subject = `request ${request.id}`;
        const entry = {
          action: 'request.create',
          subject,
          after: { findingIds, ...change },
          reason: change.reason,
        };
        await this.audit.record(caller, entry, sql);
      }
      ids.push(request.id);
    }
    return ids;
  }

  /** Refuses if someone else has decided it meanwhile. */
  async settle(
    sql: Queryable,
    caller: Caller,
    request: RequestEntity,
    { state, comment }: Verdict,
  ): Promise<void> {
    const { id, requestedBy, findingIds } = request;
    const { affected } = await sql
      .repository(RequestEntity)
      .update(
        { id, state: 'pending' },
        { state, comment, decidedBy: caller.name, decidedAt: this.clock.timestamp() },
      );
    if (!affected) throw new Refusal('conflict', `Request ${id} has been decided already.`);
    const action = state === 'approved' ? 'request.approve' : 'request.reject';
    const entry = { action, subject: `request ${id}`, after: { requestedBy, findingIds }, reason: comment };
    await this.audit.record(caller, entry, sql);
  }

  async get(caller: Caller, id: number): Promise<RequestEntity> {
    return (await this.one(caller, id)).request;
  }

  async view(caller: Caller, id: number): Promise<RequestView> {
    const seen = await this.one(caller, id);
    return this.viewOf(caller, seen, await this.highestOf(caller, [seen]));
  }

  /** The pending ones first, and then the newest. */
  async page(caller: Caller, filter: RequestFilter): Promise<{ total: number; requests: RequestView[] }> {
    const { state, findingId } = filter;
    const stored = await this.database.repository(RequestEntity).find({
      where: { ...(state && { state }), ...(findingId && { findingIds: ArrayContains([findingId]) }) },
      order: { decidedAt: { direction: 'DESC', nulls: 'FIRST' }, id: 'DESC' },
    });
    const seen = (await this.seenBy(caller, stored)).filter(
      ({ findings }) => !findingId || findings.some(({ id }) => id === findingId),
    );
    return { total: seen.length, requests: await this.viewsOf(caller, pageOf(seen, filter)) };
  }

  /** Ids rise in the order of commits, since requests are made within the estate's changes. */
  async lastId(): Promise<number> {
    return (await this.database.repository(RequestEntity).maximum('id')) ?? 0;
  }

  async between(caller: Caller, after: number, upTo: number): Promise<RequestView[]> {
    const stored = await this.database
      .repository(RequestEntity)
      .find({ where: { id: Between(after + 1, upTo) }, order: { id: 'ASC' } });
    return this.viewsOf(caller, await this.seenBy(caller, stored));
  }

  /** The caller made it, or has a hand in the token that did, or the other way round. */
  isOwn({ principals = [] }: Caller, request: RequestEntity): boolean {
    return principals.some((principal) => request.principals.includes(principal));
  }

  private async one(caller: Caller, id: number): Promise<Seen> {
    const [seen] = await this.seenBy(caller, await this.database.repository(RequestEntity).findBy({ id }));
    if (!seen) throw notFound(`There is no request ${id}.`);
    return seen;
  }

  /** The estate decides what the caller sees, so a request goes with its findings when they change teams. */
  private async seenBy(caller: Caller, requests: readonly RequestEntity[]): Promise<Seen[]> {
    const ids = distinct(requests.flatMap(({ findingIds }) => findingIds));
    const summaries = await this.estate.readEdited(caller.scope).findings.summaries(ids);
    const byId = new Map(summaries.map((finding) => [finding.id, finding]));
    return requests
      .map((request) => ({
        request,
        findings: request.findingIds
          .flatMap((id) => byId.get(id) ?? [])
          .sort((a, b) => b.exactScore - a.exactScore),
      }))
      .filter(({ findings }) => findings.length > 0);
  }

  private async viewsOf(caller: Caller, seen: readonly Seen[]): Promise<RequestView[]> {
    const highest = await this.highestOf(caller, seen);
    return seen.map((one) => this.viewOf(caller, one, highest));
  }

  private async highestOf(caller: Caller, seen: readonly Seen[]): Promise<Map<number, ShownFinding>> {
    const reader = this.estate.readEdited(caller.scope).findings;
    const ids = distinct(seen.flatMap(({ findings }) => findings.slice(0, MOST_SHOWN).map(({ id }) => id)));
    const views = await reader.viewsOf(await reader.byIds(ids));
    return new Map(
      views.map(({ id, title, asset, owner, band, score, state }) => [
        id,
        { id, title, asset, owner, band, score, state },
      ]),
    );
  }

  private viewOf(
    caller: Caller,
    { request, findings }: Seen,
    highest: Map<number, ShownFinding>,
  ): RequestView {
    const findingIds = findings.map(({ id }) => id);
    const { principals, ...stored } = request;
    return {
      ...stored,
      findingIds,
      summary: describeChange(request.change),
      findings: findingIds.slice(0, MOST_SHOWN).flatMap((id) => highest.get(id) ?? []),
      mayApprove: request.state === 'pending' && holds(caller, 'admin') && !this.isOwn(caller, request),
    };
  }
}
