import { SqlMigration } from './sql-migration';

/**
 * A table whose rows belong to generations of the ledger. A change stages rows under the next generation,
 * unseen; raising the ledger's generation shows them, and hides those they replace, all at once.
 */
function generational(name: string, columns: string): string {
  return `
    CREATE TABLE ${name}_row (id integer NOT NULL, born integer NOT NULL, ended integer, ${columns}, PRIMARY KEY (id, born));
    CREATE VIEW ${name} AS SELECT * FROM ${name}_row
      WHERE born <= (SELECT generation FROM ledger) AND (ended IS NULL OR ended > (SELECT generation FROM ledger));`;
}

export class Findings extends SqlMigration {
  readonly name = 'Findings0000000000003';
  protected readonly sql = `
    CREATE TABLE ledger (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      generation integer NOT NULL DEFAULT 0,
      -- Set while a change is under way. Found set by the next one, it means that there is a crash to clear up.
      writer text,
      last_ids json NOT NULL DEFAULT '{}',
      -- The formula and catalog revision that the findings were last brought up to.
      scored_for text
    );
    INSERT INTO ledger DEFAULT VALUES;

    ${generational('scan_import', `uploaded_at timestamptz NOT NULL, body text NOT NULL`)}

    ${generational(
      'asset',
      `name text COLLATE "C" NOT NULL, kind text NOT NULL, owner text, tags text[] NOT NULL, context text NOT NULL,
       retired boolean NOT NULL, last_scan_at timestamptz, latest_scans text NOT NULL,
       match_keys text[] NOT NULL, body text NOT NULL`,
    )}

    -- Each look at an asset, and each retirement. Findings follow from these.
    ${generational(
      'asset_event',
      `asset_id integer NOT NULL, import_id integer, observation_ids integer[] NOT NULL, body text NOT NULL`,
    )}
    CREATE INDEX ON asset_event_row (asset_id);
    CREATE INDEX ON asset_event_row (import_id);

    -- A rule's text, stored once under its checksum.
    CREATE TABLE flaw (digest text PRIMARY KEY, body text NOT NULL, description text);

    ${generational('observation', `flaw_digest text NOT NULL, severity text NOT NULL, body text NOT NULL, evidence text`)}

    ${generational(
      'finding',
      `asset_id integer NOT NULL, score float8 NOT NULL, cvss_score float8, due_at timestamptz, lapses_at timestamptz,
       informational boolean NOT NULL, decided boolean NOT NULL, state text NOT NULL, band text NOT NULL, severity text NOT NULL,
       asset_name text COLLATE "C" NOT NULL, location text COLLATE "C" NOT NULL, rule text COLLATE "C" NOT NULL,
       title text NOT NULL, worst_cve text, cvss_vector text, assigned_to text, fix_key text, fix_version text,
       cve_ids text[] NOT NULL, kev_cve_ids text[] NOT NULL, aliases text[] NOT NULL, body text NOT NULL`,
    )}
    CREATE INDEX ON finding_row (asset_id);
    CREATE INDEX ON finding_row (state, score DESC) WHERE NOT informational;
    CREATE INDEX ON finding_row (lapses_at) WHERE lapses_at IS NOT NULL;

    ${generational(
      'finding_change',
      `finding_id integer NOT NULL, import_id integer, at timestamptz NOT NULL, scan_time timestamptz,
       type text NOT NULL, reason text NOT NULL`,
    )}
    CREATE INDEX ON finding_change_row (finding_id);
    CREATE INDEX ON finding_change_row (at);

    ${generational('owner_rule', 'body text NOT NULL')}

    ${generational('rule_exception', 'body text NOT NULL')}
  `;
}
