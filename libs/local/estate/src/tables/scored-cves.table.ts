import { insertRows, rowsAsSelect, type Sql } from '@trisage/server/platform';

/** The digest of a CVE whose findings may have been scored from different intelligence. */
export const MIXED = '';
type Digests = ReadonlyMap<string, string>;
const COLUMNS = {
  cve_id: ['text', ([id]: string[]) => id],
  digest: ['text', ([, digest]: string[]) => digest],
} as const;

/** With the commit that writes some of the CVEs' findings. Where the others were scored differently, all are scored again. */
export async function noteScored(sql: Sql, digests: Digests): Promise<void> {
  const { select, values } = rowsAsSelect<string[]>(COLUMNS, [...digests]);
  await sql.query(
    `INSERT INTO scored_cve AS held ${select} ON CONFLICT (cve_id) DO UPDATE SET digest = '' WHERE held.digest <> excluded.digest`,
    values,
  );
  await sql.query(
    `UPDATE ledger SET scored_for = split_part(scored_for, ' ', 1)
     WHERE EXISTS (SELECT FROM scored_cve WHERE cve_id = ANY($1) AND digest = '')`,
    [[...digests.keys()]],
  );
}

/** Every CVE that a finding names, with the digest that they were all scored from, if there is one. */
export function readScored(sql: Sql): Promise<{ cveId: string; digest: string | null }[]> {
  return sql.query(
    `SELECT subject AS "cveId", (SELECT digest FROM scored_cve WHERE cve_id = subject AND NOT is_rescoring) AS digest
     FROM finding_tally WHERE measure = 'cve'`,
  );
}

/** The digests count only after `endRescoring`, so an interrupted pass is made again. */
export function beginRescoring(sql: Sql, digests: Digests): Promise<void> {
  return insertRows<string[]>(
    sql,
    'scored_cve',
    { ...COLUMNS, is_rescoring: ['boolean', () => true] },
    [...digests],
    'cve_id',
  );
}

/** Unless a change has meanwhile scored a finding from other intelligence, the findings then stand at `basis`. */
export async function endRescoring(sql: Sql, cveIds: readonly string[], basis: string): Promise<void> {
  await sql.query('SELECT FROM ledger FOR UPDATE');
  await sql.query('UPDATE scored_cve SET is_rescoring = false WHERE cve_id = ANY($1)', [cveIds]);
  await sql.query(
    `UPDATE ledger SET to_rescore = 0, scored_for = CASE
       WHEN EXISTS (SELECT FROM scored_cve JOIN finding_tally ON measure = 'cve' AND subject = cve_id WHERE digest = '')
       THEN split_part($1, ' ', 1) ELSE $1 END`,
    [basis],
  );
}
