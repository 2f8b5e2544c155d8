import { applyDecorators } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { isDay, parseCveId } from '@trisage/cve-model';
import { asInstant, normalName } from '@trisage/text-streams';
import { invalid } from '@trisage/server/platform';
import { Transform } from 'class-transformer';
import { Allow, IsDefined } from 'class-validator';
import { withIsoDay } from './typed-days';

export interface InputOptions {
  description?: string;
  required?: boolean;
  /** What Swagger UI offers for a required field. */
  example?: string | number;
  /** Null, or an empty text, clears the value. Otherwise they count as not sent. */
  clearable?: boolean;
}

export interface InputType<T> {
  schema: object;
  /** Completes "The field must be …". */
  expected: string;
  /** Undefined when the value is not acceptable. */
  read(value: unknown): T | undefined;
}

/** One declaration converts a request's field, checks it and describes it in the OpenAPI document. */
export function Input<T>(type: InputType<T>, options: InputOptions = {}): PropertyDecorator {
  const { description, example, required = false, clearable = false } = options;
  return applyDecorators(
    ApiProperty({
      ...type.schema,
      description,
      required,
      ...(example !== undefined && { example }),
      ...(clearable && { nullable: true }),
    } as ApiPropertyOptions),
    Transform(({ obj, key }: { obj: Record<string, unknown>; key: string }) => {
      const given = obj[key];
      if (given == null || given === '') return clearable && given !== undefined ? null : undefined;
      const value = type.read(given);
      if (value === undefined) throw invalid(key, `${key} must be ${type.expected}.`);
      return value;
    }),
    required ? IsDefined({ message: `$property is required, and must be ${type.expected}.` }) : Allow(),
  );
}

export function text(maxLength = 500): InputType<string> {
  return {
    schema: { type: 'string', maxLength },
    expected: `a text of 1 to ${maxLength} characters`,
    read(value) {
      // Half of a character, as left by a client that cuts a text short, is no valid JSON to the database.
      const trimmed = typeof value === 'string' ? value.trim().replace(/\p{Surrogate}/gu, '\ufffd') : '';
      return trimmed !== '' && trimmed.length <= maxLength && !trimmed.includes('\0') ? trimmed : undefined;
    },
  };
}

/** An owner, a tag or the like, in the one spelling that all names which look the same have. */
export function nameText(maxLength?: number): InputType<string> {
  const type = text(maxLength);
  return { ...type, read: (value) => type.read(typeof value === 'string' ? normalName(value) : value) };
}

/** A number over `clampTo` is lowered to it rather than refused. */
export function integer(minimum: number, clampTo?: number): InputType<number> {
  const largest = 2 ** 31 - 1;
  return {
    schema: { type: 'integer', minimum },
    expected: `a whole number from ${minimum}${clampTo ? ' up' : ` to ${largest}`}`,
    read(value) {
      if (!['string', 'number'].includes(typeof value) || !/^\d+$/.test(String(value))) return undefined;
      const number = Math.min(Number(value), clampTo ?? Infinity);
      return number >= minimum && number <= largest ? number : undefined;
    },
  };
}

const SYNONYMS = new Map([
  ['crit', 'critical'],
  ['med', 'medium'],
  ['moderate', 'medium'],
  ['informational', 'info'],
]);

/** Taken in any letter case, with spaces, hyphens or nothing between words, and under a severity's other names. */
export function choice<T extends string>(choices: readonly T[]): InputType<T> {
  const bare = (word: string): string => word.toLowerCase().replace(/[\s_-]+/g, '');
  const named = (word: string | undefined): T | undefined => choices.find((known) => bare(known) === word);
  return {
    schema: { type: 'string', enum: [...choices] },
    expected: `one of ${choices.join(', ')}`,
    read: (value) =>
      typeof value === 'string' ? (named(bare(value)) ?? named(SYNONYMS.get(bare(value)))) : undefined,
  };
}

export const flag: InputType<boolean> = {
  schema: { type: 'boolean' },
  expected: '1, 0, true or false',
  read(value) {
    const word = typeof value === 'object' ? '' : String(value).trim().toLowerCase();
    return ['1', 'true', 'yes'].includes(word)
      ? true
      : ['0', 'false', 'no'].includes(word)
        ? false
        : undefined;
  },
};

export const cveId: InputType<string> = {
  schema: { type: 'string', example: 'CVE-2021-44228' },
  expected: 'a CVE id such as CVE-2021-44228',
  read: (value) => (typeof value === 'string' && parseCveId(value)) || undefined,
};

/** A time, in UTC unless it says otherwise, or a day, which stands for its start or its end. */
export function instant(edge: 'start' | 'end'): InputType<string> {
  return {
    schema: { type: 'string', example: '2027-03-31' },
    expected: 'a day such as 2027-03-31, or a time such as 2027-03-31T12:00:00Z',
    read(value) {
      // An unescaped plus sign in a query arrives as a space.
      const given =
        typeof value === 'string'
          ? withIsoDay(value.trim()).replace(/(T[\d:.]+) (?=\d\d:?\d\d$)/, '$1+')
          : '';
      return asInstant(edge === 'end' && isDay(given) ? `${given}T23:59:59.999Z` : given) ?? undefined;
    },
  };
}

export function listOf<T>(element: InputType<T>, most: number, fewest = 0): InputType<T[]> {
  return {
    schema: { type: 'array', items: element.schema, minItems: fewest, maxItems: most },
    expected: `a list of ${fewest > 0 ? `${fewest} to` : 'up to'} ${most}, each ${element.expected}`,
    read(value) {
      const items =
        Array.isArray(value) && value.length >= fewest && value.length <= most
          ? value.map((item) => element.read(item))
          : [undefined];
      return items.includes(undefined) ? undefined : (items as T[]);
    },
  };
}
