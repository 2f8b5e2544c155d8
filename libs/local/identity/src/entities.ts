import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Role, UserRole } from './access/caller';
import type { GroupMapping } from './sso/group-mapping';

@Entity('local_install')
export class InstallEntity {
  @PrimaryColumn('boolean') onlyRow!: boolean;
  @Column('text') mode!: 'local' | 'production';
  @NullableColumn('text') tokenHash!: string | null;
  @NullableColumn('text') licence!: string | null;
  @Column('jsonb') preferences!: object;
  @NullableColumn('bytea') sealedAiKey!: Buffer | null;
}

@Entity('local_token')
export class TokenEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @NullableColumn('text', { array: true }) teams!: string[] | null;
  @Column('bytea', { select: false }) sha256!: Buffer;
  @NullableColumn('text') createdBy!: string | null;
  /** The principals of whoever made it. */
  @Column('text', { array: true }) makers!: string[];
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) expiresAt!: string | null;
  @TimeColumn({ nullable: true }) revokedAt!: string | null;
}

@Entity('local_user')
export class UserEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') name!: string;
  @NullableColumn('text') email!: string | null;
  @Column('text') role!: UserRole;
  @NullableColumn('text', { array: true }) teams!: string[] | null;
  @NullableColumn('text') passwordHash!: string | null;
  @NullableColumn('bytea') invitationSha256!: Buffer | null;
  @TimeColumn({ nullable: true }) invitationExpiresAt!: string | null;
  @NullableColumn('text') issuer!: string | null;
  @NullableColumn('text') subject!: string | null;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) signedInAt!: string | null;
  @TimeColumn({ nullable: true }) disabledAt!: string | null;
}

@Entity('local_session')
export class ConsoleSessionEntity {
  @PrimaryColumn('bytea') sha256!: Buffer;
  @Column('integer') accountId!: number;
  @TimeColumn() expiresAt!: string;
}

@Entity('sso_provider')
export class ProviderEntity {
  @PrimaryColumn('boolean') onlyRow!: boolean;
  @Column('text') issuer!: string;
  @Column('text') clientId!: string;
  @NullableColumn('bytea') sealedClientSecret!: Buffer | null;
  @Column('text') scopes!: string;
  @Column('text') groupsClaim!: string;
  @Column('jsonb') mappings!: GroupMapping[];
}

/** Every change that a user makes to the settings is in the audit log. */
export const USER_TABLES = ['audit_entry'];
