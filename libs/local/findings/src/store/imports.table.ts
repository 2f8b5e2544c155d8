import type { ReportHeader } from '@trisage/finding-model';
import type { FormatId } from '@trisage/scanner-parsers';
import type { LedgerTable } from '../ledger/ledger-table';

/** What an import did to the findings. */
export interface ImportEffects {
  new: number;
  unchanged: number;
  fixed: number;
  reopened: number;
}

export type StoredImport = ReportHeader['summary'] &
  ImportEffects & {
    id: number;
    filename: string;
    format: FormatId;
    scope: string;
    uploadedAt: string;
    scannedAt: string;
    assets: number;
    warnings: string[];
  };

export const IMPORTS: LedgerTable<StoredImport> = {
  name: 'scan_import',
  columns: {
    uploaded_at: ['timestamptz', ({ uploadedAt }) => uploadedAt],
    body: ['json', (stored) => stored],
  },
};
