import { Field, NullableField, type Problem } from '@trisage/server/http';

const CODES: Readonly<Record<number, string>> = {
  400: 'invalid_request',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not_found',
  413: 'too_large',
  429: 'rate_limited',
};

export class ErrorBody {
  @Field('text', 'A stable code, such as not_found.') error!: string;
  @NullableField('text', 'The input to blame.') field!: string | null;
  @Field('text') detail!: string;
}

export function toErrorBody({ status, field, detail }: Problem): ErrorBody {
  return { error: CODES[status] ?? (status < 500 ? 'invalid_request' : 'internal_error'), field, detail };
}
