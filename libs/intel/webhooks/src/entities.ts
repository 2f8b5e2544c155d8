import type { Day } from '@trisage/cve-model';
import type { SecretBox } from '@trisage/server/delivery';
import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { DeliveryAttempt } from './webhook.dto';

@Entity('intel_webhook')
export class IntelWebhookEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer') accountId!: number;
  /** Only in a row from before URLs were encrypted, until `Webhooks` has sealed it. */
  @NullableColumn('text') url!: string | null;
  @NullableColumn('bytea') sealedUrl!: Buffer | null;
  @Column('bytea') sealedSecret!: Buffer;
  @Column('text') status!: 'active' | 'disabled';
  @Column('integer') failedDays!: number;
  @NullableColumn('date') judgedDay!: Day | null;
  @NullableColumn('jsonb') lastDelivery!: DeliveryAttempt | null;
  @TimeColumn() createdAt!: string;
}

/** Null if it was sealed under another secret key. */
export function urlOf({ url, sealedUrl }: IntelWebhookEntity, secrets: SecretBox): string | null {
  return sealedUrl ? secrets.open(sealedUrl) : url;
}

/** Only what is still to be sent. */
@Entity('intel_delivery')
export class IntelDeliveryEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('integer') webhookId!: number;
  @Column('date') day!: Day;
  @Column('text', { select: false }) body!: string;
  @Column('integer') failedAttempts!: number;
  @TimeColumn() dueAt!: string;
}
