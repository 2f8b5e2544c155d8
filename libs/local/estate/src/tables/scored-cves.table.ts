import { insertRows, rowsAsSelect, type Sql } from '@trisage/server/platform';

// `ledger.scored_for` is the formula's version and the catalog's revision that the findings were brought up to,
// followed by "begun" during a re-scoring. The version alone asks for another.

/** The digest of a CVE whose findings may have been scored from different intelligence. */
export const MIXED = '';
type Digests = ReadonlyMap<string, string>;
const COLUMNS = {
  cve_id: ['text', ([id]: string[]) => id],
  digest: ['text', ([, digest]: string[]) => digest],
} as const;

/** With the commit that writes some findings. Where others were scored differently, all are scored again. */
export async function noteScored(sql: Sql, digests: Digests, revision: number): Promise<void> {
  const { select, values } = rowsAsSelect<string[]>(COLUMNS, [...digests], 2);
  await sql.query(
    `WITH noted AS (
       INSERT INTO scored_cve AS held ${select} ON CONFLICT (cve_id) DO UPDATE SET digest = ''
       WHERE held.digest <> excluded.digest OR held.digest = '' RETURNING digest)
     UPDATE ledger SET scored_for = split_part(scored_for, ' ', 1)
     WHERE split_part(scored_for, ' ', 2) <> $1 OR EXISTS (SELECT FROM noted WHERE digest = '')`,
    [String(revision), ...values],
  );
}

/** Every CVE that a finding names, with the digest that they were all scored from, if there is one. */
export function readScored(sql: Sql): Promise<{ cveId: string; digest: string | null }[]> {
  return sql.query(
    `SELECT subject AS "cveId", (SELECT digest FROM scored_cve WHERE cve_id = subject AND NOT is_rescoring) AS digest
     FROM finding_tally WHERE measure = 'cve'`,
  );
}

/** Before anything is read, so that a commit from then on can ask for another pass. The old version stays until the end. */
export async function beginRescoring(sql: Sql, revision: number): Promise<void> {
  await sql.query(
    `UPDATE ledger SET scored_for = split_part(coalesce(scored_for, '-'), ' ', 1) || ' ' || $1 || ' begun'`,
    [String(revision)],
  );
}

/** The digests count only after `endRescoring`, so an interrupted pass is made again. */
export async function markRescoring(transaction: Sql, digests: Digests): Promise<void> {
  // Commits write these rows too, and lock the ledger first.
  await transaction.query('SELECT FROM ledger FOR UPDATE');
  await insertRows<string[]>(
    transaction,
    'scored_cve',
    { ...COLUMNS, is_rescoring: ['boolean', () => true] },
    [...digests],
    'cve_id',
  );
}

export async function endRescoring(transaction: Sql, version: string, revision: number): Promise<void> {
  await transaction.query(
    `UPDATE ledger SET to_rescore = 0, scored_for = $1 || CASE WHEN scored_for LIKE '% begun' THEN ' ' || $2 ELSE '' END`,
    [version, String(revision)],
  );
  await transaction.query('UPDATE scored_cve SET is_rescoring = false WHERE is_rescoring');
}
