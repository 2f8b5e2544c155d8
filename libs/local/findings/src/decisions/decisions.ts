import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { assess, type Asset, type Decision, type Finding } from '@trisage/finding-model';
import {
  Estate,
  type EstateEdit,
  type EstateReader,
  type Revision,
  ROLE_TO_DECIDE,
  type ShortEdit,
} from '@trisage/local/estate';
import {
  type Caller,
  mustAsk,
  mustAskToDismiss,
  readApprovalRules,
  requireRole,
  requireWholeEstate,
} from '@trisage/local/identity';
import { ExceptionRequests, type RequestedChange } from '@trisage/local/requests';
import { Database, invalid, notFound } from '@trisage/server/platform';
import { refuseOverLimit } from './acceptance-limit';
import { auditOfHandling } from './handling-audit';
import { decisionFrom, type Terms } from './new-decision';
import { coveredBy, isExtension, obstacleTo, type SkippedFinding, withExtension } from './obstacles';
import { changesOverride, isEased, isPutOff, overrideFrom } from './overrides';

/** What is not given stays as it is. With `tag`, the decision is an exception for the rule on every asset that has it. */
export interface FindingUpdate extends RequestedChange {
  assignee?: string | null;
  ticket?: string | null;
}

export interface UpdateOutcome {
  skipped: SkippedFinding[];
  /** How many findings wait for approval, and under which requests. */
  requested: number;
  requestIds: number[];
}

interface UpdateOptions {
  /** Leaves out the findings that cannot take the decision, which would otherwise refuse all of it. */
  skipInapplicable?: boolean;
  /** The caller approves what someone else asked for. `settle` runs last, inside the change. */
  approval?: { requestedBy: string; settle(edit: ShortEdit, outcome: UpdateOutcome): void };
}

interface Work extends UpdateOptions {
  caller: Caller;
  ids: readonly number[];
  update: FindingUpdate;
  terms: Terms;
}

/** Only writing an override shows whether it eases a finding. This abandons the change, to make it again without those. */
class Eased extends Error {
  constructor(readonly ids: ReadonlySet<number>) {
    super('The override makes findings less urgent.');
  }
}

/** What people decide about findings. */
@Injectable()
export class Decisions {
  constructor(
    private readonly database: Database,
    private readonly estate: Estate,
    private readonly requests: ExceptionRequests,
  ) {}

  /** All of the findings or none. What the caller may not decide alone becomes a request. */
  async update(
    caller: Caller,
    ids: readonly number[],
    given: FindingUpdate,
    options: UpdateOptions = {},
  ): Promise<UpdateOutcome> {
    const rules = await readApprovalRules(this.database);
    const update = { ...given, tag: given.tag?.toLowerCase() };
    const { approval } = options;
    const authors = approval ? { by: approval.requestedBy, approvedBy: caller.name } : { by: caller.name };
    const work: Work = { ...options, caller, ids, update, terms: { authors, rules } };
    if (update.tag !== undefined) requireWholeEstate(caller, 'An exception across a tag');
    if (mustAsk(caller, rules)) return this.applyOrAsk(work, new Set());

    if (isAcceptance(update)) requireRole(caller, ROLE_TO_DECIDE.accepted, 'Accepting a risk');
    if (update.tag === undefined) return this.estate.editNow(caller, (edit) => this.apply(edit, work));
    requireRole(caller, 'admin', 'An exception across a tag');
    return this.estate.edit(caller, async (edit) =>
      this.apply(edit, work, { exceptions: await makeExceptions(edit, work) }),
    );
  }

  private applyOrAsk(work: Work, eased: ReadonlySet<number>): Promise<UpdateOutcome> {
    const { caller, update, terms } = work;
    const waits = ({ id, band }: Finding): boolean =>
      eased.has(id) ||
      isAcceptance(update) ||
      (update.state === 'dismissed' &&
        (update.tag !== undefined || mustAskToDismiss(caller, terms.rules, band)));
    return this.estate
      .editNow(caller, (edit) => this.apply(edit, work, { waits }))
      .catch((error: unknown) => {
        if (error instanceof Eased) return this.applyOrAsk(work, new Set([...eased, ...error.ids]));
        throw error;
      });
  }

  private async apply(
    edit: ShortEdit,
    { caller, ids, update, terms, skipInapplicable, approval }: Work,
    {
      exceptions,
      waits,
    }: { exceptions?: ReadonlyMap<number, Decision>; waits?(finding: Finding): boolean } = {},
  ): Promise<UpdateOutcome> {
    const held = await edit.read.findings.withAssets(await everyFinding(edit.read, ids));
    const { intel } = await edit.circumstancesOf(held.map(({ previous }) => previous));
    const { assignee: givenAssignee, ticket: givenTicket, ...change } = update;
    const revisions: (Revision & { previous: Finding })[] = [];
    const skipped: SkippedFinding[] = [];
    const waiting = new Map<number, { id: number; asset: Asset }>();
    for (const { previous, asset } of held) {
      const { id, handling } = previous;
      const obstacle = obstacleTo(update, previous);
      if (obstacle && !skipInapplicable) throw invalid('state', obstacle);
      if (obstacle) {
        skipped.push({ id, reason: obstacle });
        continue;
      }
      // Worked out for a request too, so that what could never be approved is refused now.
      const assessment = assess(previous.details, asset.context, intel);
      const override = overrideFrom(terms.authors, update, previous, assessment, edit.now);
      const own = decisionFrom(
        terms,
        withExtension(update, previous),
        previous,
        assessment.kevCveIds,
        edit.now,
      );
      if (waits?.(previous)) {
        requireTag(asset, update.tag);
        waiting.set(id, { id, asset });
        if (givenAssignee === undefined && givenTicket === undefined) continue;
      }
      const { assignee = handling.assignedTo, ticket = handling.ticket } = update;
      const decided = !waiting.has(id) && { decision: exceptions?.get(id) ?? own, override };
      const draft = { ...previous, handling: { ...handling, assignedTo: assignee, ticket, ...decided } };
      revisions.push({ previous, asset, draft });
    }

    const written = await edit.write(revisions);
    const eased = changesOverride(update)
      ? written.filter((one) => !waiting.has(one.next.id) && isEased(one))
      : [];
    if (update.dueAt && eased.some(isPutOff)) refuseOverLimit('dueAt', update.dueAt, terms.rules, edit.now);
    if (eased.length > 0 && waits) throw new Eased(new Set(eased.map(({ next }) => next.id)));
    // Making a finding less urgent is a way of accepting its risk, and needs the same role.
    if (eased.length > 0) requireRole(caller, 'admin', 'Lowering a band or extending a deadline');
    const exceptionId = written.map(({ next }) => next.handling.decision?.exceptionId).find(Boolean);
    // With its own decision withdrawn, a finding may fall under an exception.
    if (update.state === 'open' && exceptionId && !skipInapplicable)
      throw invalid('state', coveredBy(exceptionId));
    edit.audit(
      ...written.map((one) => auditOfHandling(one, waiting.has(one.next.id) ? undefined : update.reason)),
    );

    const outcome: UpdateOutcome = { skipped, requested: waiting.size, requestIds: [] };
    if (waiting.size > 0)
      edit.alsoCommit(async (sql) => {
        outcome.requestIds = await this.requests.make(sql, caller, change, [...waiting.values()]);
      });
    approval?.settle(edit, outcome);
    return outcome;
  }
}

function isAcceptance(update: FindingUpdate): boolean {
  return update.state === 'accepted' || isExtension(update);
}

function requireTag({ name, tags }: Asset, tag: string | undefined): void {
  if (tag !== undefined && !tags.includes(tag))
    throw invalid('tag', `${name} does not have the tag "${tag}".`);
}

async function everyFinding(estate: EstateReader, ids: readonly number[]): Promise<Finding[]> {
  const found = await estate.findings.byIds(distinct(ids));
  const foundIds = new Set(found.map(({ id }) => id));
  const missing = ids.find((id) => !foundIds.has(id));
  if (missing !== undefined) throw notFound(`There is no finding ${missing}.`);
  return found;
}

/** Returns each finding's decision. Others may edit the findings meanwhile, so they must be read again. */
async function makeExceptions(
  edit: EstateEdit,
  { ids, update, terms }: Work,
): Promise<Map<number, Decision>> {
  const decisions = new Map<number, Decision>();
  for (const { previous, asset } of await edit.read.findings.withAssets(await everyFinding(edit.read, ids))) {
    const obstacle = obstacleTo(update, previous);
    if (obstacle) throw invalid('state', obstacle);
    const { intel } = await edit.circumstancesOf([previous]);
    const { kevCveIds } = assess(previous.details, asset.context, intel);
    const made = decisionFrom(terms, update, previous, kevCveIds, edit.now);
    if (!made || update.tag === undefined) continue;
    requireTag(asset, update.tag);
    decisions.set(previous.id, (await edit.addException(previous, update.tag, made)).decision);
  }
  return decisions;
}
