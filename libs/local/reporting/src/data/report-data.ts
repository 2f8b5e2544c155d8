import type { FindingView, FixView, TimeRange } from '@trisage/finding-model';
import type { AssetView, FindingSummary, ScanHistory, StoredImport } from '@trisage/local/estate';
import type { Band } from '@trisage/tris-scoring';

const DAY_MS = 86_400_000;

export interface Plan {
  total: number;
  /** The first few. Their shares are of the risk of all the open findings. */
  fixes: FixView[];
}

/** What one report covers. */
export interface ReportData {
  now: string;
  period: TimeRange;
  /** In every state, highest first. */
  items: FindingSummary[];
  open: FindingSummary[];
  /** Riskiest first. */
  assets: AssetView[];
  views(items: readonly FindingSummary[]): Promise<FindingView[]>;
  /** Of retired assets too. */
  scanHistories(): Promise<ScanHistory[]>;
  imports(ids: readonly number[]): Promise<StoredImport[]>;
  /** With `only`, just the fixes whose worst finding is in that band. */
  plan(items: readonly FindingSummary[], most: number, only?: Band): Promise<Plan>;
}

export function daysApart(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

export function daysAfter(time: string, days: number): string {
  return new Date(Date.parse(time) + days * DAY_MS).toISOString();
}
