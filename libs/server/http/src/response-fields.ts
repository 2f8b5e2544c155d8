import type { Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';

const PRIMITIVES = {
  text: { type: 'string' },
  number: { type: 'number' },
  integer: { type: 'integer' },
  boolean: { type: 'boolean' },
  day: { type: 'string', format: 'date' },
  time: { type: 'string', format: 'date-time' },
  object: { type: 'object', additionalProperties: true },
  countMap: { type: 'object', additionalProperties: { type: 'integer' } },
  textMap: { type: 'object', additionalProperties: { type: 'string' } },
} as const;

type Single = keyof typeof PRIMITIVES | Type | { oneOf: readonly string[] | readonly number[] };

/** A primitive's name, a described class, a set of values, or a list of one of those. */
export type FieldType = Single | [Single];

/** Describes a response field in the OpenAPI document. */
export function Field(type: FieldType, description?: string): PropertyDecorator {
  return ApiProperty({ ...schemaOf(type, false), description } as ApiPropertyOptions);
}

/** The same, for a field that is null when unknown. */
export function NullableField(type: FieldType, description?: string): PropertyDecorator {
  return ApiProperty({ ...schemaOf(type, true), description, nullable: true } as ApiPropertyOptions);
}

function schemaOf(type: FieldType, nullable: boolean): object {
  if (Array.isArray(type)) {
    const [element] = type;
    return typeof element === 'function'
      ? { type: [element] }
      : { type: 'array', items: schemaOf(element, false) };
  }
  if (typeof type === 'string') return PRIMITIVES[type];
  if (typeof type === 'function') return { type };
  return {
    type: typeof type.oneOf[0] === 'number' ? 'integer' : 'string',
    enum: nullable ? [...type.oneOf, null] : [...type.oneOf],
  };
}
