import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import {
  assess,
  type Decision,
  type Finding,
  type Justification,
  usualExpiryOf,
} from '@trisage/finding-model';
import {
  Estate,
  type EstateEdit,
  type ShortEdit,
  type EstateReader,
  type Revision,
  ROLE_TO_DECIDE,
} from '@trisage/local/estate';
import { type Caller, requireRole } from '@trisage/local/identity';
import { invalid, notFound } from '@trisage/server/platform';
import { auditOfHandling } from './handling-audit';
import { coveredBy, isExtension, obstacleTo, type SkippedFinding, withExtension } from './obstacles';
import { changesOverride, overrideFrom, type OverrideUpdate, refuseEasingWithoutRole } from './overrides';

const DECISION_FIELDS = ['reason', 'justification', 'tag'] as const;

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
  constructor(private readonly estate: Estate) {}

  /** All of the findings or none, unless those that cannot take the decision are to be skipped. Returns those. */
  update(
    caller: Caller,
    ids: readonly number[],
    update: FindingUpdate,
    { skipInapplicable = false } = {},
  ): Promise<SkippedFinding[]> {
    if (update.state === 'accepted' || isExtension(update))
      requireRole(caller, ROLE_TO_DECIDE.accepted, 'Accepting a risk');
    if (update.tag !== undefined) requireRole(caller, 'admin', 'An exception across a tag');
    const apply = async (
      edit: ShortEdit,
      exceptions?: ReadonlyMap<number, Decision>,
    ): Promise<SkippedFinding[]> => {
      const held = await edit.read.findings.withAssets(await everyFinding(edit.read, ids));
      const { intel } = await edit.circumstancesOf(held.map(({ previous }) => previous));
      const revisions: (Revision & { previous: Finding })[] = [];
      const skipped: SkippedFinding[] = [];
      for (const { previous, asset } of held) {
        const obstacle = obstacleTo(update, previous);
        if (obstacle && !skipInapplicable) throw invalid('state', obstacle);
        if (obstacle) {
          skipped.push({ id: previous.id, reason: obstacle });
          continue;
        }
        const assessment = assess(previous.details, asset.context, intel);
        const override = overrideFrom(caller, update, previous, assessment, edit.now);
        const own = decisionFrom(
          caller,
          withExtension(update, previous),
          previous,
          assessment.kevCveIds,
          edit.now,
        );
        const decision = exceptions?.get(previous.id) ?? own;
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
        for (const { previous, next } of written) refuseEasingWithoutRole(caller, previous, next);
      const exceptionId = written.map(({ next }) => next.handling.decision?.exceptionId).find(Boolean);
      // With its own decision withdrawn, a finding may fall under an exception.
      if (update.state === 'open' && exceptionId && !skipInapplicable)
        throw invalid('state', coveredBy(exceptionId));
      edit.audit(...written.map((revision) => auditOfHandling(revision, update.reason)));
      return skipped;
    };
    const tag = update.tag?.toLowerCase();
    return tag === undefined
      ? this.estate.editNow(caller, apply)
      : this.estate.edit(caller, async (edit) =>
          apply(edit, await makeExceptions(caller, edit, ids, tag, update)),
        );
  }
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
  caller: Caller,
  edit: EstateEdit,
  ids: readonly number[],
  tag: string,
  update: FindingUpdate,
): Promise<Map<number, Decision>> {
  const decisions = new Map<number, Decision>();
  for (const { previous, asset } of await edit.read.findings.withAssets(await everyFinding(edit.read, ids))) {
    const obstacle = obstacleTo(update, previous);
    if (obstacle) throw invalid('state', obstacle);
    const { intel } = await edit.circumstancesOf([previous]);
    const made = decisionFrom(
      caller,
      update,
      previous,
      assess(previous.details, asset.context, intel).kevCveIds,
      edit.now,
    );
    if (!made) continue;
    if (!asset.tags.includes(tag)) throw invalid('tag', `${asset.name} does not have the tag "${tag}".`);
    decisions.set(previous.id, (await edit.addException(previous, tag, made)).decision);
  }
  return decisions;
}

function decisionFrom(
  caller: Caller,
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
    decidedBy: caller.name,
    expiresAt,
    source: 'user',
    exceptionId: null,
    knownKevIds,
  };
}
