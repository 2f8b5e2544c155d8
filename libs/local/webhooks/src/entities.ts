import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { DeliveryCause, WebhookEvent, WebhookSecrets, WebhookType } from './webhook';

@Entity('local_webhook')
export class LocalWebhookEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') name!: string;
  @Column('text') type!: WebhookType;
  @Column('text', { array: true }) events!: WebhookEvent[];
  @Column('boolean') enabled!: boolean;
  @NullableColumn('text') owner!: string | null;
  @NullableColumn('text') project!: string | null;
  @NullableColumn('text') issueType!: string | null;
  @NullableColumn('json') fields!: object | null;
  @NullableColumn('json') closeFields!: object | null;
  @Column('bytea') sealed!: Buffer;
  @TimeColumn() createdAt!: string;
}

export type WebhookSettings = Omit<LocalWebhookEntity, 'id' | 'sealed' | 'createdAt'>;
/** The secrets are null if they were sealed under another TRISAGE_SECRET_KEY. */
export type StoredWebhook = Omit<LocalWebhookEntity, 'sealed'> & { secrets: WebhookSecrets | null };

/** What is still to be sent, and the log of what was. */
@Entity('local_delivery')
export class LocalDeliveryEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('uuid') uuid!: string;
  @Column('integer') webhookId!: number;
  @Column('text') event!: DeliveryCause;
  @Column('text') summary!: string;
  @Column('text', { select: false }) body!: string;
  @Column('text') status!: 'pending' | 'delivered' | 'failed';
  @Column('integer') attempts!: number;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) dueAt!: string | null;
  @TimeColumn({ nullable: true }) attemptedAt!: string | null;
  @NullableColumn('integer') statusCode!: number | null;
  @NullableColumn('text') error!: string | null;
  @NullableColumn('text') reference!: string | null;
}

/** A webhook's position in one log. The positions are null until that log has a beginning. */
@Entity('webhook_subscription')
export class SubscriptionEntity {
  @PrimaryColumn('integer') webhookId!: number;
  /** Critical CVEs have a second log, since entering one is no sync. */
  @PrimaryColumn('text') event!: WebhookEvent | 'cve.entered';
  @NullableColumn('bigint') startedAt!: number | null;
  @NullableColumn('bigint') position!: number | null;
  @TimeColumn({ nullable: true }) quietUntil!: string | null;
}
