import type { AssetContext } from './types';

const FLAGS = [false, true] as const;
const LEVELS = ['low', 'medium', 'high', 'critical'] as const;

/** Every context field, with the values that it allows. */
export const CONTEXT_FIELDS = {
  internet_facing: FLAGS,
  reachable: FLAGS,
  compensating_controls: FLAGS,
  asset_criticality: LEVELS,
  business_impact: LEVELS,
  data_classification: ['public', 'internal', 'confidential', 'restricted'],
} as const satisfies { [Field in keyof AssetContext]-?: readonly AssetContext[Field][] };

export type ContextField = keyof typeof CONTEXT_FIELDS;

export type ParsedContext =
  { ok: true; context: AssetContext } | { ok: false; field: string; detail: string };

const FLAG_WORDS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
]);

/** Checks context from JSON, a form or flags. Null and empty text mean "not given". */
export function parseContext(raw: Record<string, unknown>): ParsedContext {
  const context: Record<string, string | boolean> = {};
  for (const [field, given] of Object.entries(raw)) {
    if (!isContextField(field)) {
      return { ok: false, field, detail: `${field} is not one of ${Object.keys(CONTEXT_FIELDS).join(', ')}` };
    }
    const word = wordOf(given);
    if (word === '') continue;
    const allowed: readonly (string | boolean)[] = CONTEXT_FIELDS[field];
    const value = word === null ? null : (FLAG_WORDS.get(word) ?? word);
    if (value === null || !allowed.includes(value)) {
      return { ok: false, field, detail: `${field} must be one of ${allowed.join(', ')}` };
    }
    context[field] = value;
  }
  return { ok: true, context };
}

function isContextField(name: string): name is ContextField {
  return Object.hasOwn(CONTEXT_FIELDS, name);
}

/** Null for a list or an object, which `String` could turn into an allowed word. */
function wordOf(value: unknown): string | null {
  if (value == null) return '';
  return typeof value === 'object' ? null : String(value).trim().toLowerCase();
}
