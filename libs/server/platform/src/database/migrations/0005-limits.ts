import { SqlMigration } from './sql-migration';

export class Limits extends SqlMigration {
  readonly name = 'Limits0000000000005';
  protected readonly sql = `
    -- A licence counts only for a verified address, and only until it expires.
    ALTER TABLE account ADD verified_at timestamptz, ADD licence_tier text, ADD licence_expires_at timestamptz,
      ADD entitlements text[] NOT NULL DEFAULT '{}';

    CREATE TABLE api_usage (
      account_id integer NOT NULL REFERENCES account,
      day date NOT NULL,
      route text NOT NULL,
      calls bigint NOT NULL,
      PRIMARY KEY (account_id, day, route)
    );

    -- The day's counts, so that a restart without Redis keeps them.
    CREATE TABLE quota_count (
      subject text PRIMARY KEY,
      day date NOT NULL,
      calls bigint NOT NULL,
      records bigint NOT NULL
    );
  `;
}
