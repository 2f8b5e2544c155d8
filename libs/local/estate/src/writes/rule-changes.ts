import { inBatches } from '@trisage/collections';
import {
  type Decision,
  type Finding,
  isSameRule,
  type OwnerRule,
  type RuleException,
  rulesOf,
} from '@trisage/finding-model';
import { notFound } from '@trisage/server/platform';
import type { SlaChoice } from '@trisage/tris-scoring';
import { inSteps } from '../ledger/in-steps';
import { type LedgerTable, selectBodies } from '../ledger/ledger-table';
import { findingConditions } from '../tables/finding-filter';
import { selectFindings } from '../tables/findings.table';
import { EXCEPTIONS, OWNER_RULES, SLA_CHOICES } from '../tables/rules.table';
import { ASSETS_PER_STEP, type Edit } from './edit';

export function setOwnerRules(edit: Edit, rules: readonly OwnerRule[]): Promise<void> {
  return replaceAll(edit, OWNER_RULES, rules);
}

/** Replaces the choices, and the deadlines of the findings that are not closed. Returns how many moved. */
export async function setSlaPolicies(edit: Edit, choices: readonly SlaChoice[]): Promise<number> {
  const before = await edit.read.rules.slaPolicies();
  await replaceAll(edit, SLA_CHOICES, choices);
  edit.audit({ action: 'sla_policies.update', subject: 'SLA policies', before, after: choices });
  edit.policies = choices;
  return reevaluateEstate(edit, 'Working out the deadlines again', (assetIds) =>
    selectFindings(
      edit.sql,
      'WHERE f.asset_id = ANY($1) AND f.closed_at IS NULL AND NOT f.informational ORDER BY f.id',
      [assetIds],
    ),
  );
}

/** Extends a decision to the finding's rules on every asset with the tag. The caller then reads that finding afresh and writes it. */
export async function addException(
  edit: Edit,
  finding: Finding,
  tag: string,
  made: Decision,
): Promise<RuleException> {
  const id = edit.change.nextId('rule_exception');
  const exception: RuleException = {
    id,
    tag,
    rules: rulesOf(finding.history),
    decision: { ...made, source: 'exception', exceptionId: id },
  };
  await edit.change.insert(EXCEPTIONS, [exception]);
  edit.exceptions = [...edit.exceptions, exception];
  await reevaluateCovered(edit, exception, finding.id);
  edit.audit({
    action: 'exception.create',
    subject: `exception ${id}`,
    after: exception,
    reason: made.reason,
  });
  return exception;
}

export async function endException(edit: Edit, id: number): Promise<RuleException> {
  const exception = edit.exceptions.find((held) => held.id === id);
  if (!exception) throw notFound(`There is no exception ${id}.`);
  await edit.change.remove(EXCEPTIONS, [id]);
  edit.exceptions = edit.exceptions.filter((held) => held !== exception);
  await reevaluateCovered(edit, exception);
  edit.audit({ action: 'exception.end', subject: `exception ${id}`, before: exception });
  return exception;
}

async function reevaluateCovered(
  edit: Edit,
  { tag, rules }: RuleException,
  exceptId?: number,
): Promise<void> {
  await reevaluateEstate(edit, `Applying the exceptions of the tag "${tag}"`, async (assetIds) => {
    const { where, values } = findingConditions({ state: 'all', tag, assetIds });
    return (await selectFindings(edit.sql, `${where} ORDER BY f.id`, values)).filter(
      ({ id, history }) =>
        id !== exceptId && history.trails.some((trail) => rules.some((rule) => isSameRule(rule, trail))),
    );
  });
}

/** Visits every asset, since an edit may give one a tag meanwhile. Returns how many deadlines moved. */
async function reevaluateEstate(
  edit: Edit,
  task: string,
  findingsOf: (assetIds: readonly number[]) => Promise<Finding[]>,
): Promise<number> {
  const assets = await edit.sql.query<{ id: number }>('SELECT id FROM asset ORDER BY id');
  const moved = await inSteps(edit.change, {
    task,
    batches: [
      ...inBatches(
        assets.map(({ id }) => id),
        ASSETS_PER_STEP,
      ),
    ],
    assetIdOf: (id) => id,
    read: async (assetIds) => edit.revisionsOf(await findingsOf(assetIds)),
    work: async (revisions) =>
      (await edit.write(revisions)).filter(({ previous, next }) => next.dueAt !== previous.dueAt).length,
  });
  return moved.reduce((sum, count) => sum + count, 0);
}

async function replaceAll<Rule>(
  { sql, change }: Edit,
  table: LedgerTable<Rule & { id: number }>,
  rules: readonly Rule[],
): Promise<void> {
  await change.remove(
    table,
    (await selectBodies(sql, table, '')).map(({ id }) => id),
  );
  await change.insert(
    table,
    rules.map((rule) => ({ ...rule, id: change.nextId(table.name) })),
  );
}
