import { parseDecimal } from './parse-decimal';

const NUL_OR_SURROGATE = /[\0\uD800-\uDFFF]/;
const LONE_SURROGATES = /\p{Surrogate}/gu;
const INSTANT =
  /^([1-9]\d{3}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT|([+-]\d\d)(?::?(\d\d))?(?: [A-Z]+)?)?)?$/i;

export function asObject(value: unknown): Record<string, unknown> | null {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isObject ? (value as Record<string, unknown>) : null;
}

/** Tools that convert from XML write a list of one as the element alone. */
export function asArray(value: unknown): unknown[] {
  if (Array.isArray(value)) return value as unknown[];
  return value === null || value === undefined ? [] : [value];
}

export function asObjects(value: unknown): Record<string, unknown>[] {
  return asArray(value).filter((element): element is Record<string, unknown> => asObject(element) !== null);
}

/** Trimmed text that PostgreSQL accepts, or null. A number counts, since ids and versions come as both. */
export function asText(value: unknown): string | null {
  if (typeof value === 'number') return Number.isFinite(value) ? String(value) : null;
  if (typeof value !== 'string') return null;
  const storable = NUL_OR_SURROGATE.test(value)
    ? value.replaceAll('\0', '').replace(LONE_SURROGATES, '\uFFFD')
    : value;
  return storable.trim() || null;
}

export function asTexts(value: unknown): string[] {
  return asArray(value)
    .map(asText)
    .filter((text) => text !== null);
}

/** A finite number, also one written as text. */
export function asNumber(value: unknown): number | null {
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  return typeof value === 'string' ? parseDecimal(value) : null;
}

/** Most times in a feed are such, and checking them with Date is much slower. */
const SURELY_EXISTS = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d/;

/** An ISO 8601 day or time, as UTC with milliseconds. No zone means UTC. Go's zero time (year 1) is null. */
export function asInstant(value: unknown): string | null {
  const match = typeof value === 'string' ? INSTANT.exec(value.trim()) : null;
  if (!match) return null;
  const [, day = '', clock = '00:00', seconds = '00', fraction = '', hours = '+00', minutes = '00'] = match;
  const local = `${day}T${clock}:${seconds}.${fraction.slice(0, 3).padEnd(3, '0')}`;
  if (hours === '+00' && minutes === '00' && SURELY_EXISTS.test(local)) return `${local}Z`;
  const time = new Date(`${local}${hours}:${minutes}`);
  // Date turns 30 February into 2 March.
  const dayExists = new Date(day).getUTCDate() === Number(day.slice(8));
  return dayExists && time.getUTCFullYear() <= 9999 ? time.toISOString() : null;
}
