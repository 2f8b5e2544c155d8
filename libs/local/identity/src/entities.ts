import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Role } from './access/caller';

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
  @Column('bytea', { select: false }) sha256!: Buffer;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) expiresAt!: string | null;
  @TimeColumn({ nullable: true }) revokedAt!: string | null;
}

/** Every change that a user makes to the settings is in the audit log. */
export const USER_TABLES = ['audit_entry'];
