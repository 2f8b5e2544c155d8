import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { AlertKind, ConnectorType, Position, RunStatus } from './connector';
import type { RunCounts } from './connector.dto';

@Entity('connector')
export class ConnectorEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') name!: string;
  @Column('text') type!: ConnectorType;
  @Column('text') url!: string;
  @Column('text') schedule!: string;
  @NullableColumn('text') scope!: string | null;
  @NullableColumn('text') ca!: string | null;
  @NullableColumn('text') pinnedCertificate!: string | null;
  @NullableColumn('text') loginUrl!: string | null;
  @NullableColumn('text') detectionPath!: string | null;
  @NullableColumn('text') knowledgeBasePath!: string | null;
  @NullableColumn('text') alerts!: AlertKind | null;
  @Column('bytea') sealed!: Buffer;
  @Column('json') position!: Position;
  /** Rises with each change to what it reads, which outdates a pull that is under way. */
  @Column('integer') revision!: number;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) nextRunAt!: string | null;
  @TimeColumn({ nullable: true }) succeededAt!: string | null;
  /** Since the last run that succeeded. */
  @Column('integer') failures!: number;
}

export type ConnectorSettings = Omit<
  ConnectorEntity,
  'id' | 'sealed' | 'position' | 'revision' | 'createdAt' | 'nextRunAt' | 'succeededAt' | 'failures'
>;

@Entity('connector_run')
export class ConnectorRunEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer') connectorId!: number;
  @Column('text') status!: RunStatus;
  @NullableColumn('text') startedBy!: string | null;
  @TimeColumn() startedAt!: string;
  @TimeColumn({ nullable: true }) endedAt!: string | null;
  @NullableColumn('text') error!: string | null;
  @Column('integer', { array: true }) importIds!: number[];
  @NullableColumn('json') counts!: RunCounts | null;
  @Column('text', { array: true }) warnings!: string[];
}
