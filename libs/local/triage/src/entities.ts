import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { TriageState } from './states';

@Entity('triage_item')
export class ItemEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') cveId!: string;
  @Column('text') state!: TriageState;
  @NullableColumn('text') assignee!: string | null;
  @NullableColumn('text') notes!: string | null;
  /** In place of the policy's. */
  @TimeColumn({ nullable: true }) dueDate!: string | null;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
  @TimeColumn({ nullable: true }) resolvedAt!: string | null;
  @NullableColumn('text') priority!: Band | null;
  @NullableColumn('float8') score!: number | null;
  @TimeColumn({ nullable: true }) slaDueAt!: string | null;
  @Column('integer') findings!: number;
  @Column('integer') openFindings!: number;
  @Column('boolean') allFixed!: boolean;
  /** When one of its open findings last came back. */
  @TimeColumn({ nullable: true }) reopenedAt!: string | null;
}

/** What people set on an item. */
export type Handling = Pick<ItemEntity, 'state' | 'assignee' | 'notes' | 'dueDate'>;
export type NewItem = Omit<ItemEntity, 'id'>;
/** What follows from a CVE's findings, or from the catalog where it has none. */
export type Exposure = Omit<NewItem, keyof Handling | 'cveId' | 'createdAt' | 'updatedAt' | 'resolvedAt'>;

export const EVENT_FIELDS = ['created', 'state', 'assignee', 'notes', 'dueDate'] as const;

@Entity('triage_event')
export class TriageEventEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer') itemId!: number;
  @Column('text') cveId!: string;
  @TimeColumn() at!: string;
  @Column('text') actor!: string;
  @Column('text') field!: (typeof EVENT_FIELDS)[number];
  @NullableColumn('text') before!: string | null;
  @NullableColumn('text') after!: string | null;
}

export type TriageEvent = Omit<TriageEventEntity, 'id' | 'itemId' | 'cveId'>;

/** How far the queue has followed the findings and the catalog. */
@Entity('triage_queue')
export class TriagePositionEntity {
  @PrimaryColumn('boolean') onlyRow!: boolean;
  @Column('integer') generation!: number;
  @Column('bigint') catalogRevision!: number;
  /** As JSON, those that gave their deadlines to the items with no finding. */
  @Column('text') slaPolicies!: string;
}
