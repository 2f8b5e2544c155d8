import type { Finding, FindingView, Fixable, FixView } from '@trisage/finding-model';
import type { AssetView } from '@trisage/local/findings';
import type { Band } from '@trisage/tris-scoring';

const DAY_MS = 86_400_000;

export interface Period {
  from: string;
  to: string;
}

/** As much of a finding as counting needs, so that a large estate fits in memory. */
export interface Item extends Fixable, Pick<Finding, 'band' | 'state' | 'dueAt' | 'breaches'> {
  isKev: boolean;
  severity: Finding['details']['severity'];
  cveIds: string[];
  /** Its assignee, else its asset's owner. */
  owner: string | null;
  periods: Finding['history']['periods'];
  clockStart: string;
  decidedAt: string | null;
}

export interface Plan {
  total: number;
  /** The first few. Their shares are of the risk of all the open findings. */
  fixes: FixView[];
}

/** What one report covers. */
export interface Estate {
  now: string;
  period: Period;
  /** In every state, highest first. */
  items: Item[];
  open: Item[];
  /** Riskiest first. */
  assets: AssetView[];
  views(items: readonly Item[]): Promise<FindingView[]>;
  /** With `only`, just the fixes whose worst finding is in that band. */
  plan(items: readonly Item[], most: number, only?: Band): Promise<Plan>;
}

export function daysApart(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

export function daysAfter(time: string, days: number): string {
  return new Date(Date.parse(time) + days * DAY_MS).toISOString();
}
