import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, type FindOptionsWhere, IsNull, MoreThan, Or, PrimaryGeneratedColumn } from 'typeorm';
import type { Tier } from './tiers';

@Entity('account')
export class AccountEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') email!: string;
  @Column('text') tier!: Tier;
  /** Contract limits. Null goes by the tier. */
  @NullableColumn('integer', { name: 'calls_per_minute' }) perMinute!: number | null;
  @NullableColumn('integer', { name: 'calls_per_day' }) perDay!: number | null;
  @Column('text', { array: true }) entitlements!: string[];
  @NullableColumn('text', { select: false }) passwordHash!: string | null;
  @NullableColumn('text') licenceTier!: Tier | null;
  @TimeColumn({ nullable: true }) licenceExpiresAt!: string | null;
  @TimeColumn({ nullable: true }) verifiedAt!: string | null;
  @TimeColumn({ nullable: true }) termsAcceptedAt!: string | null;
  @TimeColumn() createdAt!: string;
}

@Entity('api_key')
export class ApiKeyEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer') accountId!: number;
  @Column('bytea') sha256!: Buffer;
  @Column('text') prefix!: string;
  @Column('text') scope!: 'read' | 'admin';
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) expiresAt!: string | null;
  @TimeColumn({ nullable: true }) revokedAt!: string | null;
}

export function activeAt(time: string): FindOptionsWhere<ApiKeyEntity> {
  return { revokedAt: IsNull(), expiresAt: Or(IsNull(), MoreThan(time)) };
}

export const USER_TABLES = ['account'];
