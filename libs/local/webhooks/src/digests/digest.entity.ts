import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** In the order of cron's numbers. */
export const WEEKDAYS = [
  'sunday',
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** One team's weekly digest, to a webhook or else by mail. */
@Entity('team_digest')
export class DigestEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') team!: string;
  @NullableColumn('integer') webhookId!: number | null;
  @Column('text', { array: true }) emails!: string[];
  @Column('text') weekday!: Weekday;
  @Column('integer') hour!: number;
  @TimeColumn() nextAt!: string;
  /** The next digest tells what happened since. */
  @TimeColumn({ nullable: true }) sentAt!: string | null;
  @NullableColumn('text') error!: string | null;
}
