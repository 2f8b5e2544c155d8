import type { Day } from '@trisage/cve-model';
import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Dataset } from './bulk/datasets';

@Entity('board')
export class BoardEntity {
  @PrimaryColumn('boolean') onlyRow!: boolean;
  @Column('bigint') revision!: number;
  @Column('text', { name: 'standing' }) state!: string;
  @Column('text') body!: string;
}

@Entity('bulk_snapshot')
export class SnapshotEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') dataset!: Dataset;
  @Column('text') version!: string;
  @TimeColumn({ nullable: true }) syncedAt!: string | null;
  @Column('date') asOf!: Day;
  @TimeColumn() generatedAt!: string;
  @Column('text') state!: 'draft' | 'current' | 'replaced';
  @NullableColumn('integer', { name: 'row_count' }) rows!: number | null;
  @NullableColumn('bigint') bytes!: number | null;
  @NullableColumn('text') sha256!: string | null;
  @TimeColumn({ nullable: true }) usedAt!: string | null;
}
