import { cveIdOfKey, type Day } from '@trisage/cve-model';
import { type Columns, insertRows, type Sql } from '@trisage/server/platform';
import { type Band, score, TRIS_VERSION } from '@trisage/tris-scoring';
import type { CatalogState } from './catalog-state';
import type { FeedFacts } from './feed-facts';
import { quietEntries } from './quiet-entries';
import { type RecordTraits, signalsOf } from './signals';

/** A row of `cve_score`, apart from its place in the change log. */
export interface ScoreRow extends RecordTraits {
  key: number;
  score: number;
  band: Band;
  epss: number | null;
  isKev: boolean;
  hasExploit: boolean;
  textDigest: number;
  factsDigest: number;
  trisVersion: string;
  /** It would not be in ACT but for a list other than CISA's. Not stored. */
  isActByListAlone?: boolean;
}

export interface StoredScoreRow extends ScoreRow {
  changePosition: number;
  changedOn: Day;
}

export interface ScoreChange {
  row: StoredScoreRow;
  before: StoredScoreRow | undefined;
}

const SELECT_SCORES = `
  SELECT cve_key AS key, score, band, epss, is_kev AS "isKev", has_exploit AS "hasExploit",
    text_digest AS "textDigest", facts_digest AS "factsDigest", rejected, published_on AS "publishedOn",
    cvss, cvss_vector AS "cvssVector", ssvc_exploitation AS "ssvcExploitation",
    exploit_reference_source AS "exploitReferenceSource", wormable, chain_role AS "chainRole",
    tris_version AS "trisVersion", change_position AS "changePosition", changed_on AS "changedOn"
  FROM cve_score`;

const SCORE_COLUMNS: Columns<StoredScoreRow> = {
  cve_key: ['bigint', (row) => row.key],
  score: ['float8', (row) => row.score],
  band: ['text', (row) => row.band],
  epss: ['float8', (row) => row.epss],
  is_kev: ['boolean', (row) => row.isKev],
  has_exploit: ['boolean', (row) => row.hasExploit],
  text_digest: ['integer', (row) => row.textDigest],
  facts_digest: ['integer', (row) => row.factsDigest],
  rejected: ['boolean', (row) => row.rejected],
  published_on: ['date', (row) => row.publishedOn],
  cvss: ['float8', (row) => row.cvss],
  cvss_vector: ['text', (row) => row.cvssVector],
  ssvc_exploitation: ['text', (row) => row.ssvcExploitation],
  exploit_reference_source: ['text', (row) => row.exploitReferenceSource],
  wormable: ['boolean', (row) => row.wormable],
  chain_role: ['text', (row) => row.chainRole],
  tris_version: ['text', (row) => row.trisVersion],
  change_position: ['bigint', (row) => row.changePosition],
  changed_on: ['date', (row) => row.changedOn],
};

const CHANGE_COLUMNS: Columns<ScoreChange> = {
  position: ['bigint', ({ row }) => row.changePosition],
  cve_key: ['bigint', ({ row }) => row.key],
  day: ['date', ({ row }) => row.changedOn],
  score: ['integer', ({ row }) => Math.round(row.score)],
  band: ['text', ({ row }) => row.band],
  epss: ['float8', ({ row }) => row.epss],
  is_kev: ['boolean', ({ row }) => row.isKev],
  previous_band: ['text', ({ before }) => before?.band ?? null],
  tris_version: ['text', ({ row }) => row.trisVersion],
};

export async function readScores(sql: Sql, keys: readonly number[]): Promise<Map<number, StoredScoreRow>> {
  const rows = await sql.query<StoredScoreRow>(`${SELECT_SCORES} WHERE cve_key = ANY($1)`, [keys]);
  return new Map(rows.map((row) => [row.key, row]));
}

export function readScoresAfter(sql: Sql, key: number, limit: number): Promise<StoredScoreRow[]> {
  return sql.query(`${SELECT_SCORES} WHERE cve_key > $1 ORDER BY cve_key LIMIT $2`, [key, limit]);
}

export function scoreRow(
  key: number,
  day: Day,
  traits: RecordTraits,
  textDigest: number,
  facts: FeedFacts,
): ScoreRow {
  const signals = signalsOf(cveIdOfKey(key), day, traits, facts);
  const { exact, band } = score(signals);
  return {
    key,
    score: exact,
    band,
    epss: facts.epss?.score ?? null,
    isKev: facts.kev !== null,
    hasExploit: signals.exploit != null,
    textDigest,
    factsDigest: facts.digest,
    trisVersion: TRIS_VERSION,
    isActByListAlone:
      facts.exploitedReports.length > 0 && score({ ...signals, exploitedReports: null }).band !== 'ACT',
    rejected: traits.rejected,
    publishedOn: traits.publishedOn,
    cvss: traits.cvss,
    cvssVector: traits.cvssVector,
    ssvcExploitation: traits.ssvcExploitation,
    exploitReferenceSource: traits.exploitReferenceSource,
    wormable: traits.wormable,
    chainRole: traits.chainRole,
  };
}

/** Writes the rows that differ, and logs those whose served fields do. The catalog must be locked. */
export async function saveScores(
  transaction: Sql,
  state: CatalogState,
  day: Day,
  rows: readonly ScoreRow[],
  previous: ReadonlyMap<number, StoredScoreRow>,
): Promise<void> {
  const writes: StoredScoreRow[] = [];
  const changes: ScoreChange[] = [];
  for (const next of rows) {
    const before = previous.get(next.key);
    if (!before || servedFieldsDiffer(before, next)) {
      const row = { ...next, changePosition: ++state.lastPosition, changedOn: day };
      writes.push(row);
      changes.push({ row, before });
    } else if (before.score !== next.score) {
      writes.push({ ...before, score: next.score });
    }
  }
  if (writes.length === 0) return;
  await insertRows(transaction, 'cve_score', SCORE_COLUMNS, writes, 'cve_key');
  const quiet = await quietEntries(transaction, changes);
  await insertRows(
    transaction,
    'cve_change',
    { ...CHANGE_COLUMNS, quiet: ['boolean', (change) => quiet.has(change)] },
    changes,
  );
  await transaction.query('UPDATE catalog SET last_position = $1, revision = revision + 1', [
    state.lastPosition,
  ]);
}

function servedFieldsDiffer(a: ScoreRow, b: ScoreRow): boolean {
  return (
    Math.round(a.score) !== Math.round(b.score) ||
    a.band !== b.band ||
    a.trisVersion !== b.trisVersion ||
    a.epss !== b.epss ||
    a.textDigest !== b.textDigest ||
    a.factsDigest !== b.factsDigest
  );
}
