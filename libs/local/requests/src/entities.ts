import type { Decision, Justification } from '@trisage/finding-model';
import { NullableColumn, TimeColumn } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export const REQUEST_STATES = ['pending', 'approved', 'rejected'] as const;
export type RequestState = (typeof REQUEST_STATES)[number];

/** The fields of a finding's update that wait for approval, as they were sent. */
export interface RequestedChange {
  state?: Decision['state'] | 'open';
  reason?: string;
  expiresAt?: string;
  justification?: Justification;
  tag?: string;
  band?: Band | null;
  dueAt?: string | null;
  /** So that a later document can withdraw the dismissal. */
  source?: 'vex';
}

@Entity('exception_request')
export class RequestEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('integer', { array: true }) findingIds!: number[];
  @Column('jsonb') change!: RequestedChange;
  @Column('text') requestedBy!: string;
  /** The requester's. Nobody who shares one may approve. */
  @Column('text', { array: true }) principals!: string[];
  @TimeColumn() requestedAt!: string;
  @Column('text') state!: RequestState;
  @NullableColumn('text') decidedBy!: string | null;
  @TimeColumn({ nullable: true }) decidedAt!: string | null;
  @NullableColumn('text') comment!: string | null;
}

export type StoredRequest = RequestEntity;
