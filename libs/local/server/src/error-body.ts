import { ApiPropertyOptional } from '@nestjs/swagger';
import { Field, NullableField, type Problem } from '@trisage/server/http';

export class ErrorBody {
  @Field('text', 'What went wrong, for a person to read.') error!: string;
  @NullableField('text', 'The input to blame.') field!: string | null;
  @ApiPropertyOptional({
    type: String,
    enum: ['AUTH_REQUIRED', 'upgrade_required', 'pro_required', 'UNMAPPED_CSV'],
  })
  code?: string;
}

export function toErrorBody({ detail, field, fields }: Problem): ErrorBody {
  return { error: detail, field, code: (fields as Pick<ErrorBody, 'code'> | undefined)?.code };
}
