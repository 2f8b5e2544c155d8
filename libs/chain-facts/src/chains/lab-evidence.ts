import { asObject, asText } from '@trisage/text-streams';
import type { ChainEvidence } from '../types';

const DEFAULT_SOURCE = 'operator';
const LINK = /^https?:\/\/\S+$/i;

/** Reads a text, a link, an object or a list of these. Parts that say nothing are left out. */
export function evidenceOf(value: unknown): ChainEvidence[] {
  if (Array.isArray(value)) return value.flatMap(evidenceOf);
  const fields = asObject(value);
  if (!fields) {
    const text = typeof value === 'string' ? asText(value) : null;
    return text ? [{ source: DEFAULT_SOURCE, text, url: LINK.test(text) ? text : null }] : [];
  }
  const source = asText(fields['source']);
  const linkField = ['url', 'link', 'source'].find((name) => LINK.test(asText(fields[name]) ?? ''));
  const url = linkField ? asText(fields[linkField]) : null;
  const rest = Object.entries(fields).filter(
    ([name]) => name !== 'text' && name !== linkField && !(name === 'source' && source),
  );
  const text = [inWords(fields['text']), inWords(Object.fromEntries(rest))].filter(Boolean).join('; ') || url;
  return text ? [{ source: source ?? DEFAULT_SOURCE, text, url }] : [];
}

function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).filter(Boolean).join(', ');
  const fields = asObject(value);
  if (!fields) return typeof value === 'boolean' ? String(value) : (asText(value) ?? '');
  return Object.entries(fields)
    .flatMap(([name, field]) => {
      const words = inWords(field);
      return words ? [`${asText(name) ?? ''}: ${words}`] : [];
    })
    .join('; ');
}
