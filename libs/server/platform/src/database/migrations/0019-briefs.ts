import { SqlMigration } from './sql-migration';

export class Briefs extends SqlMigration {
  readonly name = 'Briefs0000000000019';
  protected readonly sql = `
    -- What a lookup shows of the merged record. The next sync fills it for the records that are held.
    ALTER TABLE cve_search ADD brief text;
    CREATE INDEX cve_search_without_brief ON cve_search (cve_key) WHERE brief IS NULL;

    -- Changes with anything that is known about a CVE. A restore makes the tables anew, and so changes the tableoid.
    CREATE VIEW intel_version AS SELECT md5(json_build_array(
      tableoid, day, revision, last_position, scored_for,
      (SELECT count(*) FROM migrations),
      (SELECT max(position) FROM cve_search),
      (SELECT json_agg(json_build_array(id, day) ORDER BY id) FROM feed_snapshot WHERE active),
      (SELECT (confirmed_at AT TIME ZONE 'UTC')::date FROM feed_status WHERE feed = 'kev'),
      (SELECT sum(version) FROM cve_overlay),
      (SELECT sum(version) FROM cve_mark))::text) AS version
    FROM catalog;
  `;
}
