import type { Tier } from '@trisage/intel/access';
import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('account_session')
export class SessionEntity {
  @PrimaryColumn('bytea') sha256!: Buffer;
  @Column('integer') accountId!: number;
  @TimeColumn() expiresAt!: string;
}

@Entity('mail_token')
export class MailTokenEntity {
  @PrimaryColumn('bytea') sha256!: Buffer;
  @Column('text') purpose!: 'verify' | 'reset';
  @Column('text') email!: string;
  /** The password chosen at sign-up. */
  @NullableColumn('text') passwordHash!: string | null;
  @TimeColumn() expiresAt!: string;
}

@Entity('licence')
export class LicenceEntity {
  @PrimaryColumn('text') email!: string;
  @Column('text') tier!: Tier;
  @TimeColumn() expiresAt!: string;
}

export const USER_TABLES = ['licence'];
