import { SqlMigration } from './sql-migration';

export class Accounts extends SqlMigration {
  readonly name = 'Accounts0000000000006';
  protected readonly sql = `
    -- Only an account with a verified address has a password.
    ALTER TABLE account ADD password_hash text, ADD terms_accepted_at timestamptz;

    CREATE TABLE account_session (
      sha256 bytea PRIMARY KEY,
      account_id integer NOT NULL REFERENCES account,
      expires_at timestamptz NOT NULL
    );
    CREATE INDEX ON account_session (account_id);
    CREATE INDEX ON account_session (expires_at);

    -- A sign-up waits here, with its password, until the mailbox is proved.
    CREATE TABLE mail_token (
      sha256 bytea PRIMARY KEY,
      purpose text NOT NULL,
      email text NOT NULL,
      password_hash text,
      expires_at timestamptz NOT NULL
    );
    CREATE INDEX ON mail_token (email);
    CREATE INDEX ON mail_token (expires_at);

    -- By address, because a licence may come before its account.
    CREATE TABLE licence (
      email text PRIMARY KEY,
      tier text NOT NULL,
      expires_at timestamptz NOT NULL
    );
  `;
}
