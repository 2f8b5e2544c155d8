import type { OwnerRule, RuleException } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { SlaChoice } from '@trisage/tris-scoring';
import { type LedgerTable, selectBodies } from '../ledger/ledger-table';

export type StoredOwnerRule = OwnerRule & { id: number };

export const OWNER_RULES: LedgerTable<StoredOwnerRule> = {
  name: 'owner_rule',
  columns: { body: ['json', (rule) => rule] },
};

export const EXCEPTIONS: LedgerTable<RuleException> = {
  name: 'rule_exception',
  columns: { body: ['json', (exception) => exception] },
};

export const SLA_CHOICES: LedgerTable<SlaChoice & { id: number }> = {
  name: 'sla_policy',
  columns: { body: ['json', (choice) => choice] },
};

export function selectSlaChoices(sql: Sql): Promise<(SlaChoice & { id: number })[]> {
  return selectBodies(sql, SLA_CHOICES, 'ORDER BY id');
}

export function selectOwnerRules(sql: Sql): Promise<StoredOwnerRule[]> {
  return selectBodies(sql, OWNER_RULES, 'ORDER BY id');
}

export function selectExceptions(sql: Sql): Promise<RuleException[]> {
  return selectBodies(sql, EXCEPTIONS, 'ORDER BY id');
}
