import { invalid } from '@trisage/server/platform';
import { asObject } from '@trisage/text-streams';
import { type AssetContext, CONTEXT_FIELDS, parseContext } from '@trisage/tris-scoring';
import type { InputType } from './request-fields';

export const CONTEXT_PROPERTIES = Object.fromEntries(
  Object.entries(CONTEXT_FIELDS).map(([field, values]) => [
    field,
    typeof values[0] === 'boolean'
      ? { type: 'boolean' as const }
      : { type: 'string' as const, enum: [...values] },
  ]),
);

/** Undefined when it is no object. A bad field is refused by its own name, under `place`. */
export function readContext(value: unknown, place: string): AssetContext | undefined {
  const given = asObject(value);
  if (!given) return undefined;
  const parsed = parseContext(given);
  if (!parsed.ok) throw invalid(`${place}.${parsed.field}`, `${place}.${parsed.detail}.`);
  return parsed.context;
}

export const assetContext: InputType<AssetContext> = {
  schema: { type: 'object', properties: CONTEXT_PROPERTIES },
  expected: `an object with any of ${Object.keys(CONTEXT_FIELDS).join(', ')}`,
  read: (value) => readContext(value, 'context'),
};
