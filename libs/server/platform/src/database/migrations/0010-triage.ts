import { SqlMigration } from './sql-migration';

const COMMITTED = `born <= (SELECT generation FROM ledger) AND (ended IS NULL OR ended > (SELECT generation FROM ledger))`;

const dayOf = (time: string): string => `to_char(${time} AT TIME ZONE 'UTC', 'YYYY-MM-DD')`;

/** By pattern, because PostgreSQL will not read JSON in which a scanner's text holds a NUL. */
const fromBody = (pattern: string): string => `substring(body FROM '${pattern}')`;

const FINDING_HISTORY = `
  ALTER TABLE finding_row
    ADD periods text, ADD clock_start timestamptz, ADD closed_at timestamptz, ADD reopened_at timestamptz,
    ADD decided_at timestamptz, ADD has_ticket boolean NOT NULL DEFAULT false,
    ADD overdue boolean NOT NULL DEFAULT false, ADD breached boolean NOT NULL DEFAULT false, ADD breaches text,
    ADD past_acceptances text;
  UPDATE finding_row SET
    periods = ${fromBody('"periods":(\\[[^]]*\\])')},
    clock_start = ${fromBody('"clockStart":"([^"]*)"')}::timestamptz,
    closed_at = (${fromBody('"periods":(\\[[^]]*\\])')}::json -> -1 ->> 'to')::timestamptz,
    reopened_at = (${fromBody('"periods":\\[[^]]*,(\\{[^]]*\\})\\]')}::json ->> 'from')::timestamptz,
    decided_at = ${fromBody('"decidedAt":"([^"]*)"')}::timestamptz,
    has_ticket = body LIKE '%"ticket":"%';
  CREATE OR REPLACE VIEW finding AS SELECT * FROM finding_row WHERE ${COMMITTED};
  CREATE INDEX ON finding_row USING gin (cve_ids) WHERE cve_ids <> '{}';
  CREATE INDEX ON finding_row (due_at) WHERE state = 'open' AND NOT overdue AND due_at IS NOT NULL;
  CREATE INDEX ON finding_row (born) WHERE breaches IS NOT NULL;
  -- One flaw on thousands of hosts is thousands of equal scores. The name is cut to fit in an index.
  DROP INDEX finding_row_state_score_idx;
  CREATE INDEX ON finding_row (state, score DESC, left(asset_name, 100)) WHERE NOT informational;`;

const TALLIES = `
  -- What each row of a finding adds to the metrics.
  CREATE VIEW finding_entry AS
    SELECT f.id, f.born, f.ended, e.measure, e.subject, e.amount,
      CASE WHEN e.measure = 'cve' THEN '' ELSE f.band END AS band,
      CASE WHEN e.measure = 'cve' THEN '' ELSE f.severity END AS severity
    FROM finding_row f, LATERAL (
      SELECT 'state', f.state, 1::bigint
      UNION ALL SELECT 'cve', unnest(f.cve_ids), (f.state = 'open')::integer
      UNION ALL SELECT 'kev', '', 1 WHERE f.state = 'open' AND f.kev_cve_ids <> '{}'
      UNION ALL SELECT 'overdue', '', 1 WHERE f.overdue
      UNION ALL SELECT 'due', ${dayOf('f.due_at')}, 1 WHERE f.state = 'open' AND NOT f.overdue AND f.due_at IS NOT NULL
      UNION ALL SELECT 'accepted', ${dayOf(`greatest(f.decided_at, f.reopened_at, (f.periods::json -> 0 ->> 'from')::timestamptz)`)}, 1
        WHERE f.state = 'accepted'
      UNION ALL SELECT 'accepted', left(edge.at, 10), edge.amount
        FROM json_to_recordset(f.past_acceptances::json) AS a ("from" text, "to" text),
          LATERAL (VALUES (a."from", 1), (a."to", -1)) AS edge (at, amount)
        WHERE f.past_acceptances IS NOT NULL AND f.state <> 'dismissed'
      UNION ALL SELECT 'seconds_to_fix', '', extract(epoch FROM f.closed_at - f.clock_start)::bigint WHERE f.state = 'fixed'
      UNION ALL SELECT 'met', '', 1 WHERE f.state = 'fixed' AND NOT f.breached AND f.closed_at <= f.due_at
      UNION ALL SELECT 'missed', '', 1 WHERE f.state = 'fixed' AND NOT f.breached AND NOT f.decided AND f.closed_at > f.due_at
      UNION ALL SELECT 'missed', '', json_array_length(f.breaches::json) WHERE f.breaches IS NOT NULL AND f.state <> 'dismissed'
      UNION ALL SELECT edge.measure, left(edge.at, 10), 1
        FROM ROWS FROM (json_to_recordset(f.periods::json) AS ("from" text, "to" text, "endedAs" text)) WITH ORDINALITY AS p,
          LATERAL (VALUES (CASE WHEN p.ordinality = 1 THEN 'found' ELSE 'reopened' END, p."from"), (p."endedAs", p."to")) AS edge (measure, at)
        WHERE f.state <> 'dismissed' AND edge.at IS NOT NULL
    ) AS e (measure, subject, amount)
    WHERE NOT f.informational;

  -- The sums of the committed findings' entries. Each change to the ledger adds its difference as it commits.
  CREATE TABLE finding_tally (
    measure text NOT NULL, subject text NOT NULL, band text NOT NULL, severity text NOT NULL,
    amount bigint NOT NULL, generation integer NOT NULL,
    PRIMARY KEY (measure, subject, band, severity)
  );
  INSERT INTO finding_tally
    SELECT measure, subject, band, severity, sum(amount), 0 FROM finding_entry WHERE ${COMMITTED} GROUP BY 1, 2, 3, 4;`;

const DEADLINES = `
  CREATE TABLE sla_policy_row (id integer NOT NULL, born integer NOT NULL, ended integer, body text NOT NULL, PRIMARY KEY (id, born));
  CREATE VIEW sla_policy AS SELECT * FROM sla_policy_row WHERE ${COMMITTED};

  -- Only appended to, by one writer at a time, so ids commit in order. A row can outlive its finding.
  CREATE TABLE sla_breach (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding_id integer NOT NULL, due_at timestamptz NOT NULL, recorded_at timestamptz NOT NULL, rule text NOT NULL,
    UNIQUE (finding_id, due_at)
  );
  -- The generation up to which the findings' breaches are in that log.
  ALTER TABLE ledger ADD breaches_logged integer NOT NULL DEFAULT 0;`;

const QUEUE = `
  -- What the items were last brought up to.
  CREATE TABLE triage_queue (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    generation integer NOT NULL DEFAULT 0,
    catalog_revision bigint NOT NULL DEFAULT 0
  );
  INSERT INTO triage_queue DEFAULT VALUES;

  CREATE TABLE triage_item (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cve_id text NOT NULL UNIQUE, state text NOT NULL, assignee text, notes text,
    -- Set by a person, in place of the policy's.
    due_date timestamptz,
    created_at timestamptz NOT NULL, updated_at timestamptz NOT NULL, resolved_at timestamptz,
    -- These follow the findings and the catalog.
    priority text, score float8, sla_due_at timestamptz, findings integer NOT NULL, open_findings integer NOT NULL,
    all_fixed boolean NOT NULL, reopened_at timestamptz
  );

  -- Only appended to, by one writer at a time, so ids commit in order.
  CREATE TABLE triage_event (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    item_id integer NOT NULL REFERENCES triage_item, cve_id text NOT NULL, at timestamptz NOT NULL,
    actor text NOT NULL, field text NOT NULL, before text, after text
  );
  CREATE INDEX ON triage_event (item_id);`;

export class Triage extends SqlMigration {
  readonly name = 'Triage0000000000010';
  protected readonly sql = [FINDING_HISTORY, TALLIES, DEADLINES, QUEUE].join('\n');
}
