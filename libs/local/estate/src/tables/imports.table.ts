import type { FormatId, ReportSummary } from '@trisage/scanner-parsers';
import { notFound, type Sql } from '@trisage/server/platform';
import { type LedgerTable, selectBodies } from '../ledger/ledger-table';

export type Effect = 'new' | 'unchanged' | 'fixed' | 'reopened';
export type EffectCounts = Record<Effect, number>;

/** What an import did to the findings. */
export interface ImportEffects extends EffectCounts {
  /** How many of each are informational. Absent for an import that release 0.1.0 stored. */
  informational?: EffectCounts;
  /** Closures that wait for confirmation. */
  held: number;
}

/** For a report that was fetched: from where, and a digest of its content. */
export interface ImportOrigin {
  source: string;
  digest: string;
}

/** Without its list of CVEs, which its observations hold. */
export interface StoredImport extends Omit<ReportSummary, 'cves'>, ImportEffects {
  id: number;
  filename: string;
  format: FormatId;
  /** The name that a CSV file's mapping had. */
  mapping?: string;
  scope: string;
  approvedVendor?: boolean;
  origin?: ImportOrigin;
  uploadedAt: string;
  scannedAt: string;
  assets: number;
  /** Both are absent for an import that release 0.1.0 stored. */
  keptOpen?: number;
  doubted?: number;
  /** Both are absent unless it lists components. */
  components?: number;
  notChecked?: number;
  warnings: string[];
}

export const IMPORTS: LedgerTable<StoredImport> = {
  name: 'scan_import',
  columns: {
    uploaded_at: ['timestamptz', ({ uploadedAt }) => uploadedAt],
    body: ['json', (stored) => stored],
  },
};

export async function importById(sql: Sql, id: number): Promise<StoredImport> {
  const [stored] = await selectBodies(sql, IMPORTS, 'WHERE id = $1', [id]);
  if (!stored) throw notFound(`There is no import ${id}.`);
  return stored;
}
