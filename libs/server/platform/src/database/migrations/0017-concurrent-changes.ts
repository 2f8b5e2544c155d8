import { SqlMigration } from './sql-migration';

const TABLES = [
  'scan_import',
  'asset',
  'asset_event',
  'observation',
  'finding',
  'finding_change',
  'owner_rule',
  'rule_exception',
  'sla_policy',
];
const [GENERATION, PENDING] = ['(SELECT generation FROM ledger)', '(SELECT pending FROM ledger)::integer[]'];
const WAS_CUT_OFF = 'EXISTS (SELECT FROM ledger WHERE writer IS NOT NULL)';

/** A row's `born` and `ended` now name changes, which need not commit in the order of their ids. */
function withPendingChanges(name: string): string {
  return `
    DELETE FROM ${name}_row WHERE ${WAS_CUT_OFF} AND (born > ${GENERATION} OR ended <= ${GENERATION});
    UPDATE ${name}_row SET ended = NULL WHERE ${WAS_CUT_OFF} AND ended IS NOT NULL;
    CREATE OR REPLACE VIEW ${name} AS SELECT * FROM ${name}_row
      WHERE born <> ALL(${PENDING}) AND (ended IS NULL OR ended = ANY(${PENDING}));`;
}

export class ConcurrentChanges extends SqlMigration {
  readonly name = 'ConcurrentChanges0000000000017';
  protected readonly sql = `
    ALTER TABLE ledger ADD last_change integer NOT NULL DEFAULT 0,
      -- The changes whose rows are unseen.
      ADD pending integer[] NOT NULL DEFAULT '{}',
      -- The committed changes whose findings' breaches are not in sla_breach yet.
      ADD unlogged integer[] NOT NULL DEFAULT '{}',
      -- How many findings a re-scoring has done, and of how many.
      ADD rescored integer NOT NULL DEFAULT 0, ADD to_rescore integer NOT NULL DEFAULT 0;
    UPDATE ledger SET last_change = generation, unlogged = ARRAY(SELECT generate_series(breaches_logged + 1, generation));
    ALTER TABLE ledger DROP breaches_logged;

    -- A change, from its first write until its replaced or abandoned rows are deleted.
    CREATE TABLE ledger_change (
      id integer PRIMARY KEY,
      -- Names the lock that its process holds. Null once that process has gone.
      slot integer,
      -- The match keys of the assets that it writes. Null stands for all.
      claims text[],
      -- The assets that edits have changed since its last turn.
      stale_assets integer[] NOT NULL DEFAULT '{}',
      events_before integer NOT NULL,
      task text, done integer NOT NULL DEFAULT 0, total integer NOT NULL DEFAULT 0
    );
    -- The assets that each of the latest commits wrote, or whose findings it wrote.
    CREATE TABLE ledger_log (generation integer PRIMARY KEY, asset_ids integer[] NOT NULL);
    -- What a CVE's findings were scored from. The digest is empty while they may differ.
    CREATE TABLE scored_cve (cve_id text PRIMARY KEY, digest text NOT NULL, is_rescoring boolean NOT NULL DEFAULT false);

    ALTER TABLE finding_row ADD rescan_key text;
    -- The findings that may yet turn out to be an advisory's CVEs.
    CREATE INDEX ON finding_row (id) WHERE cve_ids = '{}' AND closed_at IS NULL AND (aliases <> '{}' OR rule ~ '^[A-Za-z]+-');
    ${TABLES.map(withPendingChanges).join('')}
  `;
}
