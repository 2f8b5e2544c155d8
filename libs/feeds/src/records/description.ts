import { asObjects, asText } from '@trisage/text-streams';

/** The English text of a list of `{ lang, value }`, else the first. */
export function englishText(translations: unknown): string | null {
  const all = asObjects(translations);
  const english = all.find(({ lang }) => typeof lang === 'string' && /^en/i.test(lang));
  return asText(english?.['value']) ?? asText(all[0]?.['value']);
}
