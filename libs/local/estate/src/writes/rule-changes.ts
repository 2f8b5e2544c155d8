import { inBatches } from '@trisage/collections';
import {
  type Decision,
  type Finding,
  type OwnerRule,
  type RuleException,
  rulesOf,
} from '@trisage/finding-model';
import { notFound } from '@trisage/server/platform';
import type { SlaChoice } from '@trisage/tris-scoring';
import { inSteps } from '../ledger/in-steps';
import { type LedgerTable, selectBodies } from '../ledger/ledger-table';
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
  const assets = await edit.sql.query<{ id: number }>('SELECT id FROM asset ORDER BY id');
  const moved = await inSteps(edit.change, {
    task: 'Working out the deadlines again',
    batches: [...inBatches(assets, ASSETS_PER_STEP)],
    assetIdOf: ({ id }) => id,
    async work(some) {
      const findings = await selectFindings(
        edit.sql,
        'WHERE f.asset_id = ANY($1) AND f.closed_at IS NULL AND NOT f.informational ORDER BY f.id',
        [some.map(({ id }) => id)],
      );
      const dueBefore = new Map(findings.map(({ id, dueAt }) => [id, dueAt]));
      return (await edit.reevaluate(findings)).filter(({ id, dueAt }) => dueAt !== dueBefore.get(id)).length;
    },
  });
  return moved.reduce((sum, count) => sum + count, 0);
}

/** Extends a decision to the finding's rules on every asset with the tag. The caller writes that finding itself. */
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
  await reevaluateTagged(edit, tag, finding.id);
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
  await reevaluateTagged(edit, exception.tag);
  edit.audit({ action: 'exception.end', subject: `exception ${id}`, before: exception });
  return exception;
}

async function reevaluateTagged(edit: Edit, tag: string, exceptId?: number): Promise<void> {
  for await (const findings of edit.read.findings.batches({ state: 'all', tag }))
    await edit.reevaluate(findings.filter(({ id }) => id !== exceptId));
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
