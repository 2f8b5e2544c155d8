export type JsonObject = Record<string, unknown>;

const NUL_OR_SURROGATE = /[\0\uD800-\uDFFF]/;
const LONE_SURROGATES = /\p{Surrogate}/gu;

const DECIMAL = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;

export function asObject(value: unknown): JsonObject | null {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isObject ? (value as JsonObject) : null;
}

/** Tools that convert from XML write a list of one as the element alone. */
export function asArray(value: unknown): unknown[] {
  if (Array.isArray(value)) return value as unknown[];
  return value === null || value === undefined ? [] : [value];
}

export function asObjects(value: unknown): JsonObject[] {
  return asArray(value).filter((element): element is JsonObject => asObject(element) !== null);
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

/** The value under these keys, or undefined where any step is missing or no object. */
export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((current, key) => asObject(current)?.[key], value);
}

/** Undefined for text that is not JSON. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json.trim()) as unknown;
  } catch {
    return undefined;
  }
}

/** Reads `7.5`, `7,5`, `6e-05` and full-width digits. A comma is always the decimal mark: scores have no thousands. */
export function parseDecimal(text: string | null | undefined): number | null {
  const trimmed = text?.normalize('NFKC').trim() ?? '';
  if (!DECIMAL.test(trimmed)) return null;
  const number = Number(trimmed.replace(',', '.'));
  return Number.isFinite(number) ? number : null;
}
