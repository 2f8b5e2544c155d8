import type { Change } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { LedgerTable } from '../ledger/ledger-table';

export interface LoggedChange extends Change {
  id: number;
  findingId: number;
  importId: number | null;
  /** When Trisage learned of it. */
  at: string;
}

export const CHANGES: LedgerTable<LoggedChange> = {
  name: 'finding_change',
  columns: {
    finding_id: ['integer', ({ findingId }) => findingId],
    import_id: ['integer', ({ importId }) => importId],
    at: ['timestamptz', ({ at }) => at],
    scan_time: ['timestamptz', ({ scanTime }) => scanTime],
    type: ['text', ({ type }) => type],
    reason: ['text', ({ reason }) => reason],
  },
};

export function changesOfFindings(sql: Sql, findingIds: readonly number[]): Promise<LoggedChange[]> {
  return sql.query(
    `SELECT id, finding_id AS "findingId", import_id AS "importId", at, scan_time AS "scanTime", type, reason
     FROM finding_change WHERE finding_id = ANY($1) ORDER BY id`,
    [findingIds],
  );
}
