import { Injectable } from '@nestjs/common';
import {
  assess,
  type Asset,
  type Decision,
  type Finding,
  isClosed,
  type Justification,
  type RuleException,
  rulesOf,
  usualExpiryOf,
} from '@trisage/finding-model';
import { requireRole } from '@trisage/local/admin';
import { Database, invalid, notFound, type Sql } from '@trisage/server/platform';
import type { Edit, Revision } from '../editing/edit';
import { Editor } from '../editing/editor';
import { findingConditions } from '../findings/finding-filter';
import { findingsById, findingsWhere } from '../store/findings.table';
import { EXCEPTIONS, selectExceptions } from '../store/rules.table';
import { auditOfHandling } from './handling-audit';
import { changesOverride, overrideFrom, type OverrideUpdate, refuseEasingWithoutRole } from './overrides';
import { ROLE_TO_DECIDE } from './roles';

const DECISION_FIELDS = ['reason', 'expiresAt', 'justification', 'tag'] as const;

/** What is not given stays as it is. */
export interface FindingUpdate extends OverrideUpdate {
  assignee?: string | null;
  ticket?: string | null;
  state?: 'open' | Decision['state'];
  expiresAt?: string;
  justification?: Justification;
  /** Makes the decision an exception for the finding's rule, on every asset with this tag. */
  tag?: string;
}

/** What people decide about findings. */
@Injectable()
export class Decisions {
  constructor(
    private readonly database: Database,
    private readonly editor: Editor,
  ) {}

  /** All of the findings, or none. */
  update(ids: readonly number[], update: FindingUpdate): Promise<void> {
    if (update.state === 'accepted') requireRole(ROLE_TO_DECIDE.accepted, 'Accepting a risk');
    if (update.tag !== undefined) requireRole('admin', 'An exception across a tag');
    return this.editor.edit(async (edit) => {
      const held = await edit.withAssets(await everyFinding(edit.sql, ids));
      const { intel } = await edit.circumstancesOf(held.map(({ previous }) => previous));
      const revisions: (Revision & { previous: Finding })[] = [];
      for (const { previous, asset } of held) {
        const assessment = assess(previous.details, asset.context, intel);
        const override = overrideFrom(update, previous, assessment, edit.now);
        let decision = decisionFrom(update, previous, assessment.kevCveIds, edit.now);
        if (decision && update.tag !== undefined)
          decision = await makeException(edit, previous, asset, update.tag.toLowerCase(), decision);
        const { assignee = previous.handling.assignedTo, ticket = previous.handling.ticket } = update;
        revisions.push({
          previous,
          asset,
          draft: {
            ...previous,
            handling: { ...previous.handling, assignedTo: assignee, ticket, decision, override },
          },
        });
      }
      const written = await edit.write(revisions);
      if (changesOverride(update))
        for (const { previous, next } of written) refuseEasingWithoutRole(previous, next);
      const exceptionId = written.map(({ next }) => next.handling.decision?.exceptionId).find(Boolean);
      if (update.state === 'open' && exceptionId) {
        throw invalid(
          'state',
          `Exception ${exceptionId} covers this finding. DELETE /api/exceptions/${exceptionId} ends it.`,
        );
      }
      edit.audit(...written.map((revision) => auditOfHandling(revision, update.reason)));
    });
  }

  exceptions(): Promise<RuleException[]> {
    return selectExceptions(this.database);
  }

  endException(id: number): Promise<RuleException> {
    return this.editor.edit(async (edit) => {
      const exception = edit.exceptions.find((held) => held.id === id);
      if (!exception) throw notFound(`There is no exception ${id}.`);
      await edit.change.remove(EXCEPTIONS, [id]);
      edit.exceptions = edit.exceptions.filter((held) => held !== exception);
      await resettleTagged(edit, exception.tag);
      edit.audit({ action: 'exception.end', subject: `exception ${id}`, before: exception });
      return exception;
    });
  }
}

async function everyFinding(sql: Sql, ids: readonly number[]): Promise<Finding[]> {
  const found: Finding[] = [];
  for await (const some of findingsById(sql, [...new Set(ids)])) found.push(...some);
  const foundIds = new Set(found.map(({ id }) => id));
  const missing = ids.find((id) => !foundIds.has(id));
  if (missing !== undefined) throw notFound(`There is no finding ${missing}.`);
  return found;
}

async function makeException(
  edit: Edit,
  finding: Finding,
  asset: Asset,
  tag: string,
  made: Decision,
): Promise<Decision> {
  if (!asset.tags.includes(tag)) throw invalid('tag', `${asset.name} does not have the tag "${tag}".`);
  const id = edit.change.nextId('rule_exception');
  const decision: Decision = { ...made, source: 'exception', exceptionId: id };
  const exception = { id, tag, rules: rulesOf(finding.history), decision };
  await edit.change.insert(EXCEPTIONS, [exception]);
  edit.exceptions = [...edit.exceptions, exception];
  await resettleTagged(edit, tag, finding.id);
  edit.audit({
    action: 'exception.create',
    subject: `exception ${id}`,
    after: exception,
    reason: decision.reason,
  });
  return decision;
}

async function resettleTagged(edit: Edit, tag: string, exceptId?: number): Promise<void> {
  const { where, values } = findingConditions({ state: 'all', tag }).given(
    exceptId,
    (value) => `f.id <> ${value}`,
  );
  for await (const findings of findingsWhere(edit.sql, where, values)) await edit.resettle(findings);
}

function decisionFrom(
  update: FindingUpdate,
  finding: Finding,
  knownKevIds: string[],
  now: string,
): Decision | null {
  const { state, reason, justification = null } = update;
  if (state === undefined) {
    const stray = DECISION_FIELDS.find(
      (field) => update[field] !== undefined && !(field === 'reason' && changesOverride(update)),
    );
    if (stray) throw invalid('state', `${stray} goes with state, which must then be accepted or dismissed.`);
    return finding.handling.decision;
  }
  if (isClosed(finding))
    throw invalid(
      'state',
      `Finding ${finding.id} is ${finding.state}. Only a scan that shows it can open it again.`,
    );
  if (state === 'open') return null;

  if (!reason) throw invalid('reason', `A finding can be ${state} only with a reason.`);
  if (justification && state !== 'dismissed')
    throw invalid('justification', 'justification goes only with a dismissal.');
  const expiresAt = update.expiresAt ?? usualExpiryOf(state, now);
  if (expiresAt !== null && expiresAt <= now) throw invalid('expiresAt', 'expiresAt must be in the future.');
  return {
    state,
    reason,
    justification,
    decidedAt: now,
    expiresAt,
    source: 'user',
    exceptionId: null,
    knownKevIds,
  };
}
