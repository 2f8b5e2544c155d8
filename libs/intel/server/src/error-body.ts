import { ApiPropertyOptional } from '@nestjs/swagger';
import { TIERS } from '@trisage/intel/access';
import { Field, NullableField, type Problem } from '@trisage/server/http';

const CODES: Readonly<Record<number, string>> = {
  400: 'invalid_request',
  401: 'unauthorized',
  402: 'upgrade_required',
  403: 'forbidden',
  404: 'not_found',
  409: 'conflict',
  413: 'too_large',
  429: 'rate_limited',
  503: 'unavailable',
};

export class ErrorBody {
  @Field('text', 'A stable code, such as not_found.') error!: string;
  @NullableField('text', 'The input to blame.') field!: string | null;
  @Field('text') detail!: string;
  @ApiPropertyOptional({ description: 'With 402.' }) feature?: string;
  @ApiPropertyOptional({ enum: TIERS, description: 'With 402.' }) required_tier?: string;
  @ApiPropertyOptional({ enum: ['minute', 'day'], description: 'With 429.' }) window?: string;
  @ApiPropertyOptional({ enum: ['calls', 'list_records', 'website_lookups'], description: 'With 429.' })
  limit?: string;
  @ApiPropertyOptional({ enum: TIERS, description: 'With 429, below Enterprise.' }) next_tier?: string;
  @ApiPropertyOptional({ description: 'With 402, and with 429 below Enterprise.' }) upgrade_url?: string;
}

export function toErrorBody({ status, field, detail, fields }: Problem): ErrorBody {
  return {
    error: CODES[status] ?? (status < 500 ? 'invalid_request' : 'internal_error'),
    field,
    detail,
    ...fields,
  };
}
