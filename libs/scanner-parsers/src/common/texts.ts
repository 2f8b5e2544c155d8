import { asText, detach } from '@trisage/text-streams';
import { decodeHTMLStrict } from 'entities/decode';

export const MAX_NAME_CHARS = 300;
export const MAX_PROSE_CHARS = 4000;
const MAX_SEARCHED_PER_CHAR = 16;

/* eslint-disable-next-line no-control-regex */
const COLOUR_CODES_AND_CONTROLS = /\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
const NO_SOLUTION =
  /^(?:n\/?a|none|-|there is no known (?:solution|fix)(?: for this issue)?(?: at this time)?|we are not currently aware of any fixes for this issue|the vendor has acknowledged the vulnerabilit(?:y|ies) but no solution has been provided)\.?$/i;

const GROUPED = /^\d{1,3}(?:[,.\s']\d{3})+$/;

/** Bounded text with no control characters, which would otherwise reach a terminal when it is printed. */
export function prose(value: unknown, maxChars = MAX_PROSE_CHARS): string | null {
  // Many items can refer to one text, so its cost must not grow with its length.
  const start = typeof value === 'string' ? value.slice(0, MAX_SEARCHED_PER_CHAR * maxChars) : value;
  const text = asText(start)?.replace(COLOUR_CODES_AND_CONTROLS, '').trim();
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

// Only known tags: scanners also write placeholders such as `<host>`, which are part of the text.
const INLINE_TAG =
  /<\/?(?:a|b|i|u|em|strong|span|font|code|tt|su[bp]|small|img|wbr|t(?:head|body))(?:\s[^<>]*)?\/?>/gi;
const BLOCK_TAG = /<\/?(?:p|br|hr|div|[oud]l|li|d[dt]|h[1-6]|pre|table|tr|blockquote)(?:\s[^<>]*)?\/?>/gi;
const CELL_TAG = /<\/?t[dh](?:\s[^<>]*)?>/gi;
const MAX_HTML_CHARS = MAX_SEARCHED_PER_CHAR * MAX_PROSE_CHARS;

/** The words of an HTML fragment, one line per paragraph or list item, bounded like `prose`. */
export function plainText(html: unknown): string | null {
  const text = (asText(html) ?? '')
    .slice(0, MAX_HTML_CHARS)
    .replace(/<li(?:\s[^<>]*)?>/gi, '\n- ')
    .replace(BLOCK_TAG, '\n')
    .replace(CELL_TAG, ' ')
    .replace(INLINE_TAG, '');
  return prose(decodeHTMLStrict(text).replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' ')));
}

/** Without its version or platform, so that an upgraded tool still closes its own findings. */
export function toolName(value: unknown): string | null {
  const name = label(value)?.toLowerCase();
  return name?.replace(/[ @/-]\(?(?:v|version )?\d+\.\d.*$| \(.*\)$/, '').trim() || null;
}

/** One name for the tools behind a report, whatever their order. */
export function jointToolName(names: Iterable<string | null>): string | null {
  return label([...new Set(names)].filter(Boolean).sort().join('+'));
}

/** A port or a check's id, also after a spreadsheet made it `8,080` or `8080.0`. */
export function wholeNumber(written: string | null): number | null {
  const text = written?.normalize('NFKC') ?? '';
  const digits = GROUPED.test(text) ? text.replace(/\D/g, '') : text.replace(/[.,]0+$/, '');
  return /^\d{1,12}$/.test(digits) ? Number(digits) : null;
}
