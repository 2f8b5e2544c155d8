import type { DescribedFlaw, InventoryEntry, ReportHeader } from '@trisage/finding-model';
import type { ParseOptions } from '@trisage/scanner-parsers';
import type { SpooledAsset } from './spool-report';

export interface ReadRequest extends ParseOptions {
  /** An open file, which threads share. */
  fd: number;
  /** An empty file, for the sightings. */
  spoolFd: number;
  allowInventory: boolean;
}

/** A report crosses between threads in parts, because copying it whole would stall the server. */
export type ReportPart =
  | { type: 'flaws'; flaws: DescribedFlaw[] }
  | { type: 'assets'; assets: SpooledAsset[] }
  | { type: 'end'; header: ReportHeader }
  | { type: 'entries'; entries: InventoryEntry[] }
  | { type: 'inventory end'; warnings: string[] }
  | { type: 'refused'; message: string; name: string; isUnmappedCsv: boolean };

/** Asks for the next part. */
export const NEXT = 'next';
