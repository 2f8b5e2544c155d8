import { type ArgumentMetadata, type Type, ValidationPipe } from '@nestjs/common';
import { invalid } from '@trisage/server/platform';
import type { ValidationError } from 'class-validator';

function toRefusal([error]: ValidationError[]): Error {
  const field = error?.property ?? 'body';
  if (error?.constraints?.['whitelistValidation']) return invalid(field, `${field} is not a known field.`);
  return invalid(field, Object.values(error?.constraints ?? {})[0] ?? 'The request is malformed.');
}

const options = { transform: true, whitelist: true, exceptionFactory: toRefusal };
const lenient = new ValidationPipe(options);
const strict = new ValidationPipe({ ...options, forbidNonWhitelisted: true });

/** A misspelt field in a body is refused, since ignoring it would lose the change. A query's is ignored. */
export const validation = {
  transform(value: unknown, metadata: ArgumentMetadata): Promise<unknown> {
    if (metadata.type !== 'body') return lenient.transform(value, metadata);
    // A request with no body sends no fields.
    if (value === undefined) return strict.transform({}, metadata);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      throw invalid('body', 'The body must be a JSON object, sent as application/json.');
    }
    return strict.transform(value, metadata);
  },
};

/** For fields that reach a controller by another way, such as those of a multipart form. */
export function validateFields<T>(type: Type<T>, fields: Record<string, unknown>): Promise<T> {
  return lenient.transform(fields, { type: 'query', metatype: type }) as Promise<T>;
}
