import { Injectable } from '@nestjs/common';
import { SecretBox } from '@trisage/server/delivery';
import { notFound, Platform, queryOne, type Sql } from '@trisage/server/platform';
import type { StoredWebhook, WebhookSecrets, WebhookSettings } from './webhook';

type Row = Omit<StoredWebhook, 'secrets'> & { sealed: Buffer };

const COLUMNS =
  'id, name, type, events, enabled, owner, project, issue_type AS "issueType", sealed, created_at AS "createdAt"';

@Injectable()
export class WebhookStore {
  private readonly box: SecretBox;

  constructor(private readonly platform: Platform) {
    this.box = new SecretBox(platform.secretKey);
  }

  async all(): Promise<StoredWebhook[]> {
    const rows = await this.platform.database.query<Row>(`SELECT ${COLUMNS} FROM local_webhook ORDER BY id`);
    return rows.map((row) => this.opened(row));
  }

  async get(id: number): Promise<StoredWebhook> {
    const [row] = await this.platform.database.query<Row>(
      `SELECT ${COLUMNS} FROM local_webhook WHERE id = $1`,
      [id],
    );
    if (!row) throw notFound(`There is no webhook ${id}.`);
    return this.opened(row);
  }

  /** Without an id, it makes a new one. */
  async save(
    sql: Sql,
    id: number | null,
    settings: WebhookSettings,
    secrets: WebhookSecrets,
  ): Promise<StoredWebhook> {
    const { name, type, events, enabled, owner, project, issueType } = settings;
    const values = [
      name,
      type,
      events,
      enabled,
      owner,
      project,
      issueType,
      this.box.seal(JSON.stringify(secrets)),
    ];
    const [names, places] = [
      'name, type, events, enabled, owner, project, issue_type, sealed',
      '$1, $2, $3, $4, $5, $6, $7, $8',
    ];
    const statement =
      id === null
        ? `INSERT INTO local_webhook (${names}, created_at) VALUES (${places}, $9)`
        : `UPDATE local_webhook SET (${names}) = (${places}) WHERE id = $9`;
    return this.opened(
      await queryOne<Row>(sql, `${statement} RETURNING ${COLUMNS}`, [
        ...values,
        id ?? this.platform.clock.now(),
      ]),
    );
  }

  private opened({ sealed, ...webhook }: Row): StoredWebhook {
    return { ...webhook, secrets: JSON.parse(this.box.open(sealed) ?? 'null') as WebhookSecrets | null };
  }
}
