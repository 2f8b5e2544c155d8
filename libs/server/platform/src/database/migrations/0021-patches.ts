import { SqlMigration } from './sql-migration';

const PENDING = '(SELECT pending FROM ledger)::integer[]';

export class Patches extends SqlMigration {
  readonly name = 'Patches0000000000021';
  protected readonly sql = `
    ALTER TABLE finding_row ADD has_patch boolean NOT NULL DEFAULT false, ADD patch_released_on text;
    -- Judged by its fix, until the finding is next written.
    UPDATE finding_row SET has_patch = true
    WHERE fix_version IS NOT NULL OR fix_key ~ '^(system packages|distribution|windows bulletins)'
      OR (cve_ids <> '{}' AND fix_key ~ '^(rule|text) ');
    CREATE OR REPLACE VIEW finding AS SELECT * FROM finding_row
      WHERE born <> ALL(${PENDING}) AND (ended IS NULL OR ended = ANY(${PENDING}));

    -- The policies that gave their deadlines to the items with no finding.
    ALTER TABLE triage_queue ADD sla_policies text NOT NULL DEFAULT '[{"policy":"tris","tag":null}]';
  `;
}
