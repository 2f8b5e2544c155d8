import { Field, NullableField, type Problem } from '@trisage/server/http';

export class ErrorBody {
  @Field('text', 'What went wrong, for a person to read.') error!: string;
  @NullableField('text', 'The input to blame.') field!: string | null;
}

export function toErrorBody({ detail, field }: Problem): ErrorBody {
  return { error: detail, field };
}
