import { distinct, inBatches } from '@trisage/collections';
import {
  type Finding,
  type FindingDetails,
  type Fixable,
  fixableOf,
  fromStoredHistory,
  hasPatch,
  isBreached,
  isClosed,
  isInformational,
  lastPeriod,
  type Rated,
  type StoredHistory,
  toStoredHistory,
  type RescanComparison,
  rescanKeyOf,
} from '@trisage/finding-model';
import { notFound, type Sql } from '@trisage/server/platform';
import type { LedgerTable } from '../ledger/ledger-table';
import { findingConditions } from './finding-filter';

const READ_BATCH = 1_000;

/** The details that are searched, sorted or re-scored by have columns; the rest are in `body`. */
type ColumnDetails = Omit<Rated, 'detection'> & Pick<FindingDetails, 'rule' | 'title' | 'aliases'>;
type Body = Pick<Finding, 'handling' | 'clocks' | 'trisVersion' | 'fixBasis'> & {
  /** Absent where the bands give the deadline. */
  term?: Finding['term'];
  history: StoredHistory;
  details: Omit<FindingDetails, keyof ColumnDetails>;
};
type Row = Omit<Finding, keyof Body | 'latestScans' | 'breaches' | 'pastAcceptances'> &
  ColumnDetails & {
    body: string;
    latestScans: string;
    breaches: string | null;
    pastAcceptances: string | null;
  };

const fixables = new WeakMap<Finding, Fixable>();

/** Worked out once for its two columns. */
function fixOfRow(finding: Finding): Fixable {
  const fixable = fixables.get(finding) ?? fixableOf(finding);
  fixables.set(finding, fixable);
  return fixable;
}

export const FINDINGS: LedgerTable<Finding> = {
  name: 'finding',
  columns: {
    asset_id: ['integer', ({ assetId }) => assetId],
    asset_name: ['text', ({ assetName }) => assetName],
    score: ['float8', ({ exactScore }) => exactScore],
    band: ['text', ({ band }) => band],
    state: ['text', ({ state }) => state],
    due_at: ['timestamptz', ({ dueAt }) => dueAt],
    lapses_at: [
      'timestamptz',
      (finding) => (isClosed(finding) ? null : finding.handling.decision?.expiresAt),
    ],
    decided: ['boolean', ({ handling }) => handling.decision !== null],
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
    detection: ['json', ({ details }) => details.detection],
    override_band: ['text', ({ handling }) => handling.override?.band],
    tris_version: ['text', ({ trisVersion }) => trisVersion],
    fix_key: ['text', (finding) => fixOfRow(finding).fixKey],
    fix_version: ['text', (finding) => fixOfRow(finding).fixVersion],
    has_patch: ['boolean', hasPatch],
    patch_released_on: ['text', ({ details }) => details.fixFacts?.patchReleasedOn],
    rescan_key: ['text', rescanKeyOf],
    body: ['json', bodyOf],
    periods: ['json', ({ history }) => history.periods],
    clock_start: ['timestamptz', ({ history }) => history.clockStart],
    closed_at: ['timestamptz', ({ history }) => lastPeriod(history).to],
    reopened_at: ['timestamptz', ({ history }) => history.periods.slice(1).at(-1)?.from],
    decided_at: ['timestamptz', ({ handling }) => handling.decision?.decidedAt],
    has_ticket: ['boolean', ({ handling }) => handling.ticket !== null],
    overdue: ['boolean', ({ overdue }) => overdue],
    breached: ['boolean', isBreached],
    breaches: ['json', ({ breaches }) => (breaches.length > 0 ? breaches : null)],
    past_acceptances: [
      'json',
      ({ pastAcceptances }) => (pastAcceptances.length > 0 ? pastAcceptances : null),
    ],
  },
};

/** What a finding's score is worked out from, and what it came to. */
const SCORING_COLUMNS = `f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.band, f.worst_cve AS "worstCve",
  f.kev_cve_ids AS "kevCveIds", f.severity, f.cvss_score AS "cvssScore", f.cvss_vector AS "cvssVector", f.cve_ids AS "cveIds"`;

/** The order of `highestFirst`. The cut name changes nothing but lets the index serve. */
export const HIGHEST_FIRST = 'f.score DESC, left(f.asset_name, 100), f.asset_name, f.location, f.rule, f.id';

/** Equal for two states of a finding that would be stored alike. */
export function storedFormOf({ latestScans, history, ...rest }: Finding): object {
  return { ...rest, history: toStoredHistory(history, latestScans) };
}

/** `clause` follows `FROM finding f`. */
export async function selectFindings(
  sql: Sql,
  clause: string,
  values: readonly unknown[] = [],
): Promise<Finding[]> {
  const rows = await sql.query<Row>(
    `SELECT ${SCORING_COLUMNS}, f.asset_name AS "assetName", f.state, f.due_at AS "dueAt", f.rule, f.title, f.aliases,
       f.overdue, f.breaches, f.past_acceptances AS "pastAcceptances",
       f.body, (SELECT latest_scans FROM asset WHERE id = f.asset_id) AS "latestScans"
     FROM finding f ${clause}`,
    values,
  );
  return rows.map(({ body, rule, title, severity, cvssScore, cvssVector, cveIds, aliases, ...columns }) => {
    const stored = JSON.parse(body) as Body;
    const latestScans = JSON.parse(columns.latestScans) as Finding['latestScans'];
    return {
      ...columns,
      ...stored,
      latestScans,
      term: stored.term ?? null,
      breaches: JSON.parse(columns.breaches ?? '[]') as Finding['breaches'],
      pastAcceptances: JSON.parse(columns.pastAcceptances ?? '[]') as Finding['pastAcceptances'],
      history: fromStoredHistory(stored.history, latestScans),
      details: { ...stored.details, rule, title, severity, cvssScore, cvssVector, cveIds, aliases },
    };
  });
}

export async function findingById(sql: Sql, id: number): Promise<Finding> {
  const [finding] = await selectFindings(sql, 'WHERE f.id = $1', [id]);
  if (!finding) throw notFound(`There is no finding ${id}.`);
  return finding;
}

export async function findingsOfAssets(sql: Sql, assets: readonly { id: number }[]): Promise<Finding[]> {
  if (assets.length === 0) return [];
  return selectFindings(sql, 'WHERE f.asset_id = ANY($1) ORDER BY f.id', [assets.map(({ id }) => id)]);
}

export function rescanKeysOfAssets(
  sql: Sql,
  assetIds: readonly number[],
): Promise<{ id: number; assetId: number; rescanKey: string | null }[]> {
  return sql.query(
    'SELECT id, asset_id AS "assetId", rescan_key AS "rescanKey" FROM finding WHERE asset_id = ANY($1)',
    [assetIds],
  );
}

/** Those that some rescans can change. */
export async function findingsOfRescans(sql: Sql, rescans: readonly RescanComparison[]): Promise<Finding[]> {
  const [ids, closedIds] = [
    rescans.flatMap(({ findingIds }) => findingIds),
    rescans.flatMap((rescan) => rescan.closedIds),
  ];
  const names = distinct(rescans.flatMap((rescan) => rescan.names));
  if (closedIds.length > 0 && names.length > 0) {
    const { where, values } = findingConditions({ state: 'all', names }).given(
      closedIds,
      (value) => `f.id = ANY(${value})`,
    );
    for (const { id } of await sql.query<{ id: number }>(`SELECT f.id FROM finding f ${where}`, values))
      ids.push(id);
  }
  return ids.length === 0 ? [] : selectFindings(sql, 'WHERE f.id = ANY($1) ORDER BY f.id', [ids]);
}

export async function* findingsById(sql: Sql, ids: readonly number[]): AsyncGenerator<Finding[]> {
  for (const batch of inBatches(ids, READ_BATCH))
    yield selectFindings(sql, 'WHERE f.id = ANY($1) ORDER BY f.id', [batch]);
}

/** Any number of findings, in batches that keep each query short. */
export async function* findingsWhere(
  sql: Sql,
  where: string,
  values: readonly unknown[] = [],
): AsyncGenerator<Finding[]> {
  const rows = await sql.query<{ id: number }>(`SELECT f.id FROM finding f ${where} ORDER BY f.id`, values);
  yield* findingsById(
    sql,
    rows.map(({ id }) => id),
  );
}

function bodyOf({
  history,
  latestScans,
  handling,
  clocks,
  trisVersion,
  fixBasis,
  term,
  details,
}: Finding): Body {
  const { rule, title, severity, cvssScore, cvssVector, cveIds, aliases, ...rest } = details;
  return {
    history: toStoredHistory(history, latestScans),
    handling,
    clocks,
    trisVersion,
    fixBasis,
    ...(term && { term }),
    details: rest,
  };
}
