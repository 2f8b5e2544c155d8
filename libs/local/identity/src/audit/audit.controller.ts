import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe, Field, Input, instant, NullableField, PageQuery, text } from '@trisage/server/http';
import { Needs } from '../access/roles';
import { type AuditFilter, AuditLog, type AuditRecord } from './audit-log';

export class AuditQuery extends PageQuery implements AuditFilter {
  @Input(text()) actor?: string;
  @Input(text(), { description: 'An action, or its start: `finding`.' }) action?: string;
  @Input(text(), { description: 'Words of the actor, action, subject, reason or values.' }) q?: string;
  @Input(instant('start')) from?: string;
  @Input(instant('end')) to?: string;
}

export class AuditEntry implements AuditRecord {
  @Field('integer') id!: number;
  @Field('time') at!: string;
  @Field('text') actor!: string;
  @Field('text') action!: string;
  @Field('text') subject!: string;
  @NullableField('object') before!: object | null;
  @NullableField('object') after!: object | null;
  @NullableField('text') reason!: string | null;
}

class AuditPage {
  @Field('integer') total!: number;
  @Field([AuditEntry]) entries!: AuditEntry[];
}

@ApiTags('Access')
@Controller('api/audit')
export class AuditController {
  constructor(private readonly log: AuditLog) {}

  @Get()
  @Needs('admin')
  @Describe('Lists who changed what, newest first', AuditPage, { 400: 'A filter is malformed.' })
  list(@Query() query: AuditQuery): Promise<AuditPage> {
    return this.log.list(query);
  }
}
