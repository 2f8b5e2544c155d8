import { Injectable } from '@nestjs/common';
import {
  assess,
  type Decision,
  type Finding,
  isClosed,
  type Justification,
  type RuleException,
  rulesOf,
} from '@trisage/finding-model';
import { Database, invalid, notFound } from '@trisage/server/platform';
import type { Edit } from '../editing/edit';
import { Editor } from '../editing/editor';
import { findingConditions } from '../findings/finding-filter';
import { assetById } from '../store/assets.table';
import { findingById, findingsWhere } from '../store/findings.table';
import { EXCEPTIONS, selectExceptions } from '../store/rules.table';

export const DEFAULT_ACCEPTANCE_DAYS = 90;
const DAY_MS = 86_400_000;
const DECISION_FIELDS = ['reason', 'expiresAt', 'justification', 'tag'] as const;

/** What is not given stays as it is. */
export interface FindingUpdate {
  assignee?: string | null;
  ticket?: string | null;
  state?: 'open' | Decision['state'];
  reason?: string;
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

  update(id: number, update: FindingUpdate): Promise<void> {
    return this.editor.edit(async (edit) => {
      const previous = await findingById(edit.sql, id);
      const asset = await assetById(edit.sql, previous.assetId);
      const { intel } = await edit.circumstancesOf([previous]);
      let decision = decisionFrom(
        update,
        previous,
        assess(previous.details, asset.context, intel).kevCveIds,
        edit.now,
      );

      const tag = update.tag?.toLowerCase();
      if (decision && tag !== undefined) {
        if (!asset.tags.includes(tag)) throw invalid('tag', `${asset.name} does not have the tag "${tag}".`);
        const exceptionId = edit.change.nextId('rule_exception');
        decision = { ...decision, source: 'exception', exceptionId };
        const exception = { id: exceptionId, tag, rules: rulesOf(previous.history), decision };
        await edit.change.insert(EXCEPTIONS, [exception]);
        edit.exceptions = [...edit.exceptions, exception];
        await resettleTagged(edit, tag, id);
      }
      const { assignee = previous.handling.assignedTo, ticket = previous.handling.ticket } = update;
      const draft = { ...previous, handling: { assignedTo: assignee, ticket, decision } };
      const [written] = await edit.write([{ previous, asset, draft }]);

      const exceptionId = written?.next.handling.decision?.exceptionId;
      if (update.state === 'open' && exceptionId) {
        throw invalid(
          'state',
          `Exception ${exceptionId} covers this finding. DELETE /api/exceptions/${exceptionId} ends it.`,
        );
      }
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
      return exception;
    });
  }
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
    const stray = DECISION_FIELDS.find((field) => update[field] !== undefined);
    if (stray) throw invalid('state', `${stray} goes with state, which must then be accepted or dismissed.`);
    return finding.handling.decision;
  }
  if (isClosed(finding))
    throw invalid('state', `This finding is ${finding.state}. Only a scan that shows it can open it again.`);
  if (state === 'open') return null;

  if (!reason) throw invalid('reason', `A finding can be ${state} only with a reason.`);
  if (justification && state !== 'dismissed')
    throw invalid('justification', 'justification goes only with a dismissal.');
  const usualExpiry =
    state === 'accepted' ? new Date(Date.parse(now) + DEFAULT_ACCEPTANCE_DAYS * DAY_MS).toISOString() : null;
  const expiresAt = update.expiresAt ?? usualExpiry;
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
