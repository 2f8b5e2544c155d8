import { SqlMigration } from './sql-migration';

export class TeamQueues extends SqlMigration {
  readonly name = 'TeamQueues0000000000025';
  protected readonly sql = `
    -- What one team has set on an item of the queue, with that history.
    CREATE TABLE triage_team_item (
      item_id integer NOT NULL REFERENCES triage_item, team text NOT NULL, body text NOT NULL, PRIMARY KEY (team, item_id)
    );
    ALTER TABLE remediation_guide ADD scope text NOT NULL DEFAULT '',
      DROP CONSTRAINT remediation_guide_pkey, ADD PRIMARY KEY (cve_id, scope, mode, model);
  `;
}
