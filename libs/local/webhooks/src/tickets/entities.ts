import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** One ticket in one tracker. `TicketBatch` writes what it should say, and `TicketOutbox` what the tracker has. */
@Entity('webhook_ticket')
export class TicketEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer') webhookId!: number;
  @TimeColumn({ nullable: true }) createdAt!: string | null;
  /** The entry in the webhook's log that tells of its creation. */
  @NullableColumn('integer') deliveryId!: number | null;

  /** The key of its fix. Null for the ticket of an event that is not about findings. */
  @NullableColumn('text') subject!: string | null;
  @NullableColumn('text') team!: string | null;
  @Column('integer', { array: true }) findingIds!: number[];
  @Column('integer', { array: true }) openIds!: number[];
  /** When its last finding stopped being open. */
  @TimeColumn({ nullable: true }) resolvedAt!: string | null;
  /** Of the findings that `body` was written from. */
  @NullableColumn('text') digest!: string | null;
  /** A `TicketContent`, as JSON. */
  @Column('text') body!: string;
  /** Made once, so that Trisage does not undo what a person then does in the tracker. */
  @NullableColumn('text') transition!: 'close' | 'reopen' | null;
  @Column('integer') revision!: number;
  /** The estate's generation, and the position in its log of new findings, that it was last compared with. */
  @Column('bigint') generation!: number;
  @NullableColumn('bigint') position!: number | null;

  @Column('text') state!: 'pending' | 'open' | 'closed' | 'missing' | 'untracked';
  @NullableColumn('text') marker!: string | null;
  /** When a request to create it last left, unless that certainly had no effect. */
  @TimeColumn({ nullable: true }) sentAt!: string | null;
  /** A digest of the URL that it was created at. */
  @NullableColumn('text') site!: string | null;
  @NullableColumn('text') remoteId!: string | null;
  @NullableColumn('text') key!: string | null;
  @NullableColumn('text') url!: string | null;
  @Column('integer') sentRevision!: number;
  @TimeColumn({ nullable: true }) checkedAt!: string | null;
  @TimeColumn({ nullable: true }) dueAt!: string | null;
  @Column('integer') failures!: number;
  @NullableColumn('text') error!: string | null;
}

@Entity('ticket_rule')
export class TicketRuleEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer') webhookId!: number;
  /** Null for every team that has no rule of its own. */
  @NullableColumn('text') team!: string | null;
  @Column('text') band!: Band;
  @Column('integer') cap!: number;
  @Column('bigint') generation!: number;
}
