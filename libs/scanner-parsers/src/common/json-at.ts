import { asObject } from '@trisage/text-streams';

/** The value under these keys, or undefined where any step is missing or no object. */
export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((current, key) => asObject(current)?.[key], value);
}
