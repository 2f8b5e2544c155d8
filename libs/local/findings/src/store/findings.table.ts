import { type Finding, type FindingDetails, isInformational, type Rated } from '@trisage/finding-model';
import type { Sql } from '@trisage/server/platform';
import type { LedgerTable } from '../ledger/ledger-table';

/** The details that are searched, sorted or re-scored by have columns; the rest are in `body`. */
type ColumnDetails = Rated & Pick<FindingDetails, 'rule' | 'title' | 'aliases'>;
type Body = Pick<Finding, 'history' | 'handling' | 'clocks'> & {
  details: Omit<FindingDetails, keyof ColumnDetails>;
};
type Row = Omit<Finding, keyof Body> & ColumnDetails & { body: string };

export const FINDINGS: LedgerTable<Finding> = {
  name: 'finding',
  columns: {
    asset_id: ['integer', ({ assetId }) => assetId],
    asset_name: ['text', ({ assetName }) => assetName],
    score: ['float8', ({ exactScore }) => exactScore],
    band: ['text', ({ band }) => band],
    state: ['text', ({ state }) => state],
    due_at: ['timestamptz', ({ dueAt }) => dueAt],
    worst_cve: ['text', ({ worstCve }) => worstCve],
    kev_cve_ids: ['text[]', ({ kevCveIds }) => kevCveIds],
    assigned_to: ['text', ({ handling }) => handling.assignedTo],
    location: ['text', ({ history }) => history.location],
    informational: ['boolean', ({ details }) => isInformational(details)],
    rule: ['text', ({ details }) => details.rule],
    title: ['text', ({ details }) => details.title],
    severity: ['text', ({ details }) => details.severity],
    cvss_score: ['float8', ({ details }) => details.cvssScore],
    cvss_vector: ['text', ({ details }) => details.cvssVector],
    cve_ids: ['text[]', ({ details }) => details.cveIds],
    aliases: ['text[]', ({ details }) => details.aliases],
    body: ['json', bodyOf],
  },
};

/** What a finding's score is worked out from, and what it came to. */
export const SCORING_COLUMNS = `f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.band, f.worst_cve AS "worstCve",
  f.kev_cve_ids AS "kevCveIds", f.severity, f.cvss_score AS "cvssScore", f.cvss_vector AS "cvssVector", f.cve_ids AS "cveIds"`;

/** The order of `highestFirst`. */
export const HIGHEST_FIRST = 'f.score DESC, f.asset_name, f.location, f.rule, f.id';

/** `clause` follows `FROM finding f`. */
export async function selectFindings(
  sql: Sql,
  clause: string,
  values: readonly unknown[] = [],
): Promise<Finding[]> {
  const rows = await sql.query<Row>(
    `SELECT ${SCORING_COLUMNS}, f.asset_name AS "assetName", f.state, f.due_at AS "dueAt", f.rule, f.title, f.aliases, f.body
     FROM finding f ${clause}`,
    values,
  );
  return rows.map(({ body, rule, title, severity, cvssScore, cvssVector, cveIds, aliases, ...columns }) => {
    const stored = JSON.parse(body) as Body;
    return {
      ...columns,
      ...stored,
      details: { ...stored.details, rule, title, severity, cvssScore, cvssVector, cveIds, aliases },
    };
  });
}

function bodyOf({ history, handling, clocks, details }: Finding): Body {
  const { rule, title, severity, cvssScore, cvssVector, cveIds, aliases, ...rest } = details;
  return { history, handling, clocks, details: rest };
}
