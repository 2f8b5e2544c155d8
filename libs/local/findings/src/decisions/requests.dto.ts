import { ApiPropertyOptional } from '@nestjs/swagger';
import {
  FINDING_STATES,
  type FindingState,
  type Justification,
  JUSTIFICATIONS,
} from '@trisage/finding-model';
import {
  REQUEST_STATES,
  type RequestedChange,
  type RequestFilter,
  type RequestState,
  type RequestView,
} from '@trisage/local/requests';
import { choice, Field, Input, integer, NullableField, PageQuery, text } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';

export class RequestsQuery extends PageQuery implements RequestFilter {
  @Input(choice(REQUEST_STATES)) state?: RequestState;
  @Input(integer(1)) findingId?: number;
}

export class VerdictBody {
  @Input(choice(['approve', 'reject']), { required: true }) decision!: 'approve' | 'reject';
  @Input(text(2_000)) comment?: string;
}

class AskedChange implements RequestedChange {
  @ApiPropertyOptional({ type: String, enum: ['accepted', 'dismissed', 'open'] })
  state?: RequestedChange['state'];
  @ApiPropertyOptional({ type: String }) reason?: string;
  @ApiPropertyOptional({ type: String, format: 'date-time' }) expiresAt?: string;
  @ApiPropertyOptional({ type: String, enum: JUSTIFICATIONS }) justification?: Justification;
  @ApiPropertyOptional({ type: String }) tag?: string;
  @ApiPropertyOptional({ type: String, enum: [...BANDS, null], nullable: true }) band?: Band | null;
  @ApiPropertyOptional({ type: String, format: 'date-time', nullable: true }) dueAt?: string | null;
  @ApiPropertyOptional({ type: String, enum: ['vex'] }) source?: 'vex';
}

class RequestedFinding {
  @Field('integer') id!: number;
  @Field('text') title!: string;
  @Field('text') asset!: string;
  @NullableField('text') owner!: string | null;
  @Field({ oneOf: BANDS }) band!: Band;
  @Field('integer') score!: number;
  @Field({ oneOf: FINDING_STATES }) state!: FindingState;
}

export class ExceptionRequest implements RequestView {
  @Field('integer') id!: number;
  @Field({ oneOf: REQUEST_STATES }) state!: RequestState;
  @Field(AskedChange, 'As it was sent.') change!: AskedChange;
  @Field('text', 'The change in words.') summary!: string;
  @Field(['integer'], 'The highest score first.') findingIds!: number[];
  @Field([RequestedFinding], 'The first five, as they are now.') findings!: RequestedFinding[];
  @Field('text') requestedBy!: string;
  @Field('time') requestedAt!: string;
  @NullableField('text') decidedBy!: string | null;
  @NullableField('time') decidedAt!: string | null;
  @NullableField('text', "The decider's.") comment!: string | null;
  @Field('boolean', 'Whether the caller may.') mayApprove!: boolean;
}

export class RequestPage {
  @Field('integer') total!: number;
  @Field([ExceptionRequest]) requests!: ExceptionRequest[];
}
