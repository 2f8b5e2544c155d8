import { asText, detach } from '@trisage/text-streams';

export const MAX_NAME_CHARS = 300;
export const MAX_PROSE_CHARS = 4000;

/* eslint-disable-next-line no-control-regex */
const COLOUR_CODES_AND_CONTROLS = /\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
const NO_SOLUTION =
  /^(?:n\/?a|none|-|there is no known (?:solution|fix)(?: for this issue)?(?: at this time)?)\.?$/i;

/** Bounded text with no control characters, which would otherwise reach a terminal when it is printed. */
export function prose(value: unknown, maxChars = MAX_PROSE_CHARS): string | null {
  const text = asText(value)?.replace(COLOUR_CODES_AND_CONTROLS, '').trim();
  if (!text) return null;
  if (text.length <= maxChars) return text;
  return detach(`${text.slice(0, maxChars - 1).replace(/[\uD800-\uDBFF]$/, '')}…`);
}

/** A title, name or id on one line, short enough for a database index. */
export function label(value: unknown): string | null {
  return prose(value, MAX_NAME_CHARS)?.replace(/\s{2,}|[\n\t]/g, ' ') ?? null;
}

export function solutionText(value: unknown): string | null {
  const text = prose(value);
  return text === null || NO_SOLUTION.test(text) ? null : text;
}
