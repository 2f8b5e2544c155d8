import { Injectable } from '@nestjs/common';
import { isClosed } from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import {
  ExceptionRequests,
  type RequestView,
  type StoredRequest,
  type Verdict,
} from '@trisage/local/requests';
import { Database, Refusal } from '@trisage/server/platform';
import { Decisions } from './decisions';

/** The second person's part in a request. */
@Injectable()
export class Approvals {
  constructor(
    private readonly database: Database,
    private readonly estate: Estate,
    private readonly requests: ExceptionRequests,
    private readonly decisions: Decisions,
  ) {}

  async decide(caller: Caller, id: number, verdict: Verdict): Promise<RequestView> {
    const request = await this.requests.get(caller, id);
    if (request.state !== 'pending')
      throw new Refusal('conflict', `${request.decidedBy} has ${request.state} request ${id} already.`);
    if (verdict.state === 'approved') await this.approve(caller, request, verdict);
    else await this.database.transaction((sql) => this.requests.settle(sql, caller, request, verdict));
    return this.requests.view(caller, id);
  }

  /** The findings that were fixed meanwhile are left out. */
  private async approve(caller: Caller, request: StoredRequest, verdict: Verdict): Promise<void> {
    const { id, requestedBy, findingIds, change } = request;
    if (this.requests.isOwn(caller, request))
      throw new Refusal(
        'forbidden',
        'Nobody approves their own request, or that of a token which they made. Ask another admin.',
      );
    const outdated = (why: string): Refusal =>
      new Refusal('conflict', `Request ${id} can no longer be approved, so reject it. ${why}`);
    const findings = await this.estate.read(caller.scope).findings.byIds(findingIds);
    const ids = findings.filter((finding) => !isClosed(finding)).map((finding) => finding.id);
    if (ids.length === 0) throw outdated('Its findings are closed.');
    await this.decisions
      .update(caller, ids, change, {
        skipInapplicable: true,
        approval: {
          requestedBy,
          settle: (edit, { skipped }) => {
            if (skipped.length === ids.length) throw outdated(skipped[0]?.reason ?? '');
            edit.alsoCommit((sql) => this.requests.settle(sql, caller, request, verdict));
          },
        },
      })
      .catch((error: unknown) => {
        // The field to blame is the requester's, and not one that the approver sent.
        throw error instanceof Refusal && error.kind === 'invalid' ? outdated(error.message) : error;
      });
  }
}
