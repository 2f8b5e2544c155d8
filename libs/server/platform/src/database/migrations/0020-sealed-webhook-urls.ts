import { SqlMigration } from './sql-migration';

export class SealedWebhookUrls extends SqlMigration {
  readonly name = 'SealedWebhookUrls0000000000020';
  // A migration has no secret key, so intel-api moves each URL across when it starts.
  protected readonly sql = `
    ALTER TABLE intel_webhook ADD sealed_url bytea, ALTER url DROP NOT NULL;
  `;
}
