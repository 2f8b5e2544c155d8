import { NULLABLE, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Role } from './access/caller';

@Entity('local_install')
export class InstallEntity {
  @PrimaryColumn('boolean') onlyRow!: boolean;
  @Column('text') mode!: 'local' | 'production';
  @Column('text', NULLABLE) tokenHash!: string | null;
  @Column('text', NULLABLE) licence!: string | null;
  @Column('jsonb') preferences!: object;
  @Column('bytea', NULLABLE) sealedAiKey!: Buffer | null;
}

@Entity('local_token')
export class TokenEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('bytea', { select: false }) sha256!: Buffer;
  @TimeColumn() createdAt!: string;
  @TimeColumn(NULLABLE) expiresAt!: string | null;
  @TimeColumn(NULLABLE) revokedAt!: string | null;
}

/** Every change that a user makes to the settings is in the audit log. */
export const USER_TABLES = ['audit_entry'];
