import type { ArchiveHead } from '@trisage/server/platform';
import { createHmac } from 'node:crypto';

export const BACKUP = { format: 'trisage-backup', version: 1 } as const;

export interface BackupHead extends ArchiveHead {
  release: string;
  createdAt: string;
  /** The schema that its rows fit. */
  migrations: string[];
  /** Tells whether a key is the one that its secrets are encrypted with. Null if it holds none. */
  keyCheck: string | null;
}

/** Every value is PostgreSQL's own text for it, which every version reads. */
export type BackupEntry =
  | { table: string; columns: string[]; rows: (string | null)[][] }
  | { table: string; column: string; lastId: number };

export interface BackupOptions {
  /** What the owning libraries declare: if none of these has a row, replacing the database loses nobody's work. */
  userTables: readonly string[];
  onProgress?(message: string): void;
}

export interface BackupSummary {
  createdAt: string;
  release: string;
  rows: number;
}

export function keyCheckOf(secretKey: string): string {
  return createHmac('sha256', secretKey).update('trisage backup').digest('hex');
}
